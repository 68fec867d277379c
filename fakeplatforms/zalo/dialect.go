package zalo

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the wire protocol of Zalo's Bot API.
type Dialect struct{}

var methods = map[string]fake.Endpoint{
	"getMe":          {Effect: fake.Other, Handle: getMe},
	"sendMessage":    {Effect: fake.Post, Handle: inChat(sendMessage)},
	"sendPhoto":      {Effect: fake.Post, Handle: inChat(sendPhoto)},
	"sendChatAction": {Effect: fake.Other, Handle: inChat(func(*fake.Call, *fake.Chat) fake.Response { return answer(true) })},
	"getUpdates":     {Effect: fake.Receive, Handle: getUpdates},
	"setWebhook":     {Effect: fake.Receive, Handle: setWebhook},
	"deleteWebhook":  {Effect: fake.Other, Handle: deleteWebhook},
	"getWebhookInfo": {Effect: fake.Other, Handle: getWebhookInfo},
	"sendSticker":    {Effect: fake.Post},
	"sendVoice":      {Effect: fake.Post},
}

// newID gives 20 hex digits in no order.
func newID(of ...any) string { return fmt.Sprintf("%.10x", sha256.Sum256(fmt.Appendln(nil, of...))) }

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id, webhookSecret := fmt.Sprint(1_000_000_000+serial), "hook-"+secret
	return fake.Identity{UserID: id, Token: id + ":" + secret, WebhookSecret: webhookSecret, Connection: map[string]string{"webhookSecret": webhookSecret}}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return newID(serial) }

// ChatID implements [fake.Dialect]. A private chat has the id of its human.
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string { return newID(serial) }

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return newID(chat.ID, serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	rest, isBot := strings.CutPrefix(call.HTTP.URL.Path, "/bot")
	token, method, _ := strings.Cut(rest, "/")
	endpoint, known := methods[method]
	if endpoint.Name = method; !isBot || !known {
		endpoint = fake.Refusing("unknown-method", notFound)
	}
	return fake.Credential{Token: token}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response { return word(refusal) }

func word(refusal *fake.Refusal) fake.Response {
	code, _ := strconv.Atoi(refusal.Code)
	return fake.JSON(refusal.Status, fake.Object{"ok": false, "error_code": code, "description": refusal.Text})
}

func answer(result any) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{"ok": true, "result": result})
}

func getMe(call *fake.Call) fake.Response {
	return answer(fake.Object{"id": call.Account.UserID, "account_name": "bot." + call.Account.Handle, "account_type": "BASIC", "can_join_groups": true})
}
