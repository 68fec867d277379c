package qqbot

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is QQ Bot's wire protocol.
type Dialect struct{}

const tokenEndpoint = "getAppAccessToken"

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST /app/getAppAccessToken": {Name: tokenEndpoint, Handle: getToken},
	"GET /users/@me":              {Name: "getMe", Handle: func(call *fake.Call) fake.Response { return answer(userOf(call.Account)) }},
	"GET /gateway":                {Name: "getGateway", Handle: getGateway},
	"GET /gateway/bot":            {Name: "getGatewayBot", Handle: getGateway},
	"GET /websocket":              {Name: "websocket", Effect: fake.Receive, Public: true, Handle: openSocket},

	"POST /v2/{scope}/{chat}/messages":             {Name: "sendMessage", Effect: fake.Post, Handle: inChat(sendMessage)},
	"POST /v2/{scope}/{chat}/files":                {Name: "uploadFile", Effect: fake.Upload, Handle: inChat(uploadFile)},
	"POST /v2/{scope}/{chat}/stream_messages":      {Name: "startStream", Effect: fake.Post, Handle: inChat(startStream)},
	"DELETE /v2/{scope}/{chat}/messages/{message}": {Name: "recallMessage", Effect: fake.Delete, Handle: inChat(recall)},

	// Guilds, interactions and uploads in parts.
	"/v2/": {}, "/channels/": {}, "/guilds/": {}, "/dms/": {}, "/users/": {}, "/interactions/": {},
})

// openID gives 32 hex digits in no order.
func openID(of ...any) string { return fmt.Sprintf("%.16X", sha256.Sum256(fmt.Appendln(nil, of...))) }

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id := fmt.Sprint(102_000_000 + serial)
	return fake.Identity{UserID: id, ClientSecret: secret, Token: "access-" + secret, Connection: map[string]string{"appId": id}}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return openID(serial) }

// ChatID implements [fake.Dialect]. A direct chat has the id of its human.
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string { return openID(serial) }

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return "ROBOT1.0_" + openID(chat.ID, serial) + "!"
}

// Route implements [fake.Dialect]. What a request does can depend on its body.
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	endpoint, params := router.Find(call, unknownPath), call.Params()
	switch {
	case endpoint.Name == tokenEndpoint:
		return fake.Credential{ClientSecret: params.Get("clientSecret")}, endpoint
	case endpoint.Handle == nil:
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	case endpoint.Name == "startStream" && params.Get("stream_msg_id") != "":
		endpoint = fake.Endpoint{Name: "continueStream", Effect: fake.Edit, Handle: inChat(continueStream)}
	case endpoint.Name == "sendMessage" && params.Get("msg_type") == typeTyping:
		endpoint = fake.Endpoint{Name: "notifyInput", Effect: fake.Other, Handle: func(*fake.Call) fake.Response { return answer(fake.Object{}) }}
	case endpoint.Name == "uploadFile" && params.Get("srv_send_msg") == "true":
		endpoint.Effect = fake.Post
	}
	return credentialIn(call.HTTP.Header.Get("Authorization")), endpoint
}

func credentialIn(authorization string) fake.Credential {
	if token, found := strings.CutPrefix(authorization, "QQBot "); found {
		return fake.Credential{Token: token}
	}
	return fake.Credential{}
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	code, _ := strconv.Atoi(refusal.Code)
	return fake.JSON(refusal.Status, fake.Object{"message": refusal.Text, "code": code, "err_code": code, "trace_id": strings.ToLower(openID(time.Now()))})
}

func answer(value fake.Object) fake.Response { return fake.JSON(http.StatusOK, value) }

func userOf(bot *fake.Account) fake.Object {
	return fake.Object{"id": bot.UserID, "username": "Bot", "bot": true}
}

func getToken(call *fake.Call) fake.Response {
	if call.Params().Get("appId") != call.Account.UserID {
		return call.Refuse(badToken)
	}
	// The lifetime is a string, though it is documented as a number.
	return answer(fake.Object{"access_token": call.Account.Token, "expires_in": "7200"})
}

// inChat finds the chat, which the path must call a user's or a group's rightly.
func inChat(handle func(*fake.Call, *fake.Chat) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		chat, scope := call.Chat(call.HTTP.PathValue("chat")), "groups"
		if chat != nil && chat.Kind == fake.Direct {
			scope = "users"
		}
		if chat == nil || scope != call.HTTP.PathValue("scope") || call.Params().Malformed {
			return call.Refuse(badRequest)
		}
		return handle(call, chat)
	}
}
