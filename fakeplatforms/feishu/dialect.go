package feishu

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is Feishu's wire protocol.
type Dialect struct{}

const (
	messages = "/open-apis/im/v1/messages"
	cards    = "/open-apis/cardkit/v1/cards"
)

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST /open-apis/auth/v3/tenant_access_token/internal": {Name: "getToken", Handle: getToken},
	"POST /open-apis/auth/v3/app_access_token/internal":    {Name: "getToken", Handle: getToken},
	"POST /callback/ws/endpoint":                           {Name: "getSocketEndpoint", Effect: fake.Receive, Handle: getSocketEndpoint},
	"GET /ws/v2":                                           {Name: "websocket", Effect: fake.Receive, Handle: openSocket},

	"POST " + messages:                      {Name: "createMessage", Effect: fake.Post, Handle: createMessage},
	"POST " + messages + "/{message}/reply": {Name: "replyMessage", Effect: fake.Post, Handle: onMessage(replyMessage)},
	"GET " + messages + "/{message}":        {Name: "getMessage", Handle: onMessage(getMessage)},
	"PUT " + messages + "/{message}":        {Name: "updateMessage", Effect: fake.Edit, Handle: onOwnMessage(updateMessage)},
	"PATCH " + messages + "/{message}":      {Name: "patchMessage", Effect: fake.Edit, Handle: onOwnMessage(patchMessage)},
	"DELETE " + messages + "/{message}":     {Name: "deleteMessage", Effect: fake.Delete, Handle: onOwnMessage(deleteMessage)},
	"POST /open-apis/im/v1/images":          {Name: "createImage", Effect: fake.Upload, Handle: createImage},
	"POST /open-apis/im/v1/files":           {Name: "createFile", Effect: fake.Upload, Handle: createFile},

	"POST " + cards: {Name: "createCard", Effect: fake.Upload, Handle: createCard},
	"PUT " + cards + "/{card}/elements/{element}/content": {Name: "streamCardContent", Effect: fake.Edit, Handle: onCard(streamContent)},
	"PATCH " + cards + "/{card}/settings":                 {Name: "setCardSettings", Effect: fake.Edit, Handle: onCard(setSettings)},

	"GET /open-apis/bot/v3/info":               {Name: "getBotInfo", Handle: getBotInfo},
	"POST /open-apis/bot/v1/openclaw_bot/ping": {Name: "ping", Handle: ping},
	"GET /open-apis/im/v1/chats/{chat}":        {Name: "getChat", Handle: getChat},
	"GET /open-apis/contact/v3/users/{user}":   {Name: "getUser", Handle: getUser},

	// Feishu has over a thousand more.
	"/open-apis/": {},
})

// newID gives 32 hex digits in no order, after a prefix that tells what they name.
func newID(prefix string, of ...any) string {
	return fmt.Sprintf("%s%.16x", prefix, sha256.Sum256(fmt.Appendln([]byte(prefix), of...)))
}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id, encryptKey := newID("ou_", serial), "key-"+secret
	return fake.Identity{UserID: id, Name: botName, ClientSecret: secret, Token: "t-" + secret, WebhookSecret: encryptKey, Connection: map[string]string{
		"appId": fmt.Sprintf("cli_%016x", serial), "botOpenId": id, "encryptKey": encryptKey, "verificationToken": "verify-" + secret,
	}}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return newID("ou_", serial) }

// ChatID implements [fake.Dialect].
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string { return newID("oc_", serial) }

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return newID("om_", chat.ID, serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	endpoint := router.Find(call, unknownPath)
	switch endpoint.Name {
	case "getToken":
		return fake.Credential{ClientSecret: call.Params().Get("app_secret")}, endpoint
	case "getSocketEndpoint":
		return fake.Credential{ClientSecret: call.Params().Get("AppSecret")}, endpoint
	case "websocket":
		return fake.Credential{Handle: call.Params().Get("ticket")}, endpoint
	case "/open-apis/":
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	}
	return fake.Credential{Token: call.BearerToken()}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	code, err := strconv.Atoi(refusal.Code)
	if err != nil {
		// Clients take the code 0 for a success.
		code = refusal.Status
	}
	response := fake.JSON(refusal.Status, fake.Object{"code": code, "msg": refusal.Text})
	if wait > 0 {
		response.Header = http.Header{"X-Ogw-Ratelimit-Reset": {strconv.Itoa(fake.WholeSeconds(wait))}}
	}
	return response
}

// success has its fields beside the code, as the oldest endpoints do.
func success(fields fake.Object) fake.Response {
	fields["code"], fields["msg"] = 0, "success"
	return fake.JSON(http.StatusOK, fields)
}

func answer(data fake.Object) fake.Response { return success(fake.Object{"data": data}) }
