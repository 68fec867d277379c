package teams

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is Microsoft Teams's wire protocol.
type Dialect struct{}

const (
	tenantID  = "c0ffee00-0000-4000-8000-000000000000"
	botPrefix = "28:"
	// A service URL ends in a region, and any will do.
	chats = "/{region}/v3/conversations"
)

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST /{tenant}/oauth2/v2.0/token":                    {Name: "token", Handle: grantToken, Refuse: refuseLogin},
	"GET /{tenant}/v2.0/.well-known/openid-configuration": {Name: "loginConfiguration", Public: true, Handle: describeLogin},
	"GET /v1/.well-known/openidconfiguration":             {Name: "keyConfiguration", Public: true, Handle: describeKeys},
	"GET /v1/.well-known/keys":                            {Name: "keys", Public: true, Handle: listKeys},

	"POST " + chats + "/{chat}/activities":        {Name: "sendToConversation", Effect: fake.Post, Handle: inChat(send)},
	"POST " + chats + "/{chat}/activities/{id}":   {Name: "replyToActivity", Effect: fake.Post, Handle: inChat(send)},
	"PUT " + chats + "/{chat}/activities/{id}":    {Name: "updateActivity", Effect: fake.Edit, Handle: inChat(update)},
	"DELETE " + chats + "/{chat}/activities/{id}": {Name: "deleteActivity", Effect: fake.Delete, Handle: inChat(remove)},
	"GET " + chats + "/{chat}/members/{id}":       {Name: "getMember", Handle: inChat(getMember)},
	"POST " + chats:                               {Name: "createConversation", Handle: openChat},
})

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	appID := fmt.Sprintf("b0700000-0000-4000-8000-%012d", serial)
	return fake.Identity{
		UserID: botPrefix + appID, ClientSecret: "app~" + secret, WebhookSecret: secret,
		// Microsoft's SDK reads the claims of the token that it is given, and does not check the last part.
		Token:      unsignedClaims(fake.Object{"appid": appID, "tid": tenantID, "aud": issuer, "exp": 1 << 32}) + secret,
		Connection: map[string]string{"appId": appID, "tenantId": tenantID},
	}
}

// Configure implements [fake.Configurer].
func (Dialect) Configure(bot *fake.Account, settings map[string]string) {
	settings["serviceUrl"] = serviceURL(bot)
}

func serviceURL(bot *fake.Account) string { return bot.BaseURL() + "/amer/" }

func appIDOf(bot *fake.Account) string { return strings.TrimPrefix(bot.UserID, botPrefix) }

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprint("29:1user", serial) }

// ChatID implements [fake.Dialect]. A group is a group chat, and a forum a team's channel.
func (Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	switch kind {
	case fake.Group:
		return fmt.Sprintf("19:%032x@thread.v2", serial)
	case fake.Forum:
		return fmt.Sprintf("19:%032x@thread.tacv2", serial)
	default:
		return fmt.Sprint("a:1chat", serial)
	}
}

// MessageID implements [fake.Dialect]. An id looks like a time in milliseconds, and is none.
func (Dialect) MessageID(_ *fake.Chat, serial int, _ time.Time) string {
	return strconv.FormatInt(1_728_000_000_000+int64(serial), 10)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	endpoint, path := router.Find(call, unknownPath), call.HTTP.URL.Path
	switch {
	case endpoint.Name == "token":
		_, secret := call.ClientCredentials()
		return fake.Credential{ClientSecret: secret}, endpoint
	case endpoint.Name == unknownPath.Name && strings.Contains(path, "/v3/"):
		endpoint = fake.Endpoint{Name: call.HTTP.Method + " " + path, Effect: fake.Other}
	case endpoint.Effect == fake.Post && streamInfo(call).Get("streamId").Str != "":
		endpoint = fake.Endpoint{Name: "continueStream", Effect: fake.Edit, Handle: inChat(continueStream)}
	case endpoint.Effect == fake.Post && call.Params().Get("type") == "typing" && !streamInfo(call).Exists():
		endpoint = fake.Endpoint{Name: "typing", Effect: fake.Other, Handle: inChat(func(*fake.Call, place) fake.Response { return accepted })}
	}
	return fake.Credential{Token: call.BearerToken()}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	return fake.JSON(refusal.Status, fake.Object{"error": fake.Object{"code": refusal.Code, "message": refusal.Text}}).WithRetryAfter(wait)
}

var accepted = fake.JSON(http.StatusAccepted, fake.Object{})
