package line

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the Messaging API's wire protocol.
type Dialect struct{}

const retryKeyHeader = "X-Line-Retry-Key"

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST /v2/bot/message/push":  {Name: "pushMessage", Effect: fake.Post, Handle: pushMessage},
	"POST /v2/bot/message/reply": {Name: "replyMessage", Effect: fake.Post, Handle: replyMessage},

	"GET /v2/bot/info":                        {Name: "getBotInfo", Handle: getBotInfo},
	"GET /v2/bot/profile/{user}":              {Name: "getProfile", Handle: getProfile},
	"GET /v2/bot/group/{group}/member/{user}": {Name: "getGroupMemberProfile", Handle: getProfile},
	"GET /v2/bot/group/{group}/summary":       {Name: "getGroupSummary", Handle: getGroupSummary},
	"GET /v2/bot/channel/webhook/endpoint":    {Name: "getWebhookEndpoint", Handle: getWebhookEndpoint},
	"GET /v2/bot/message/quota":               {Name: "getMessageQuota", Handle: answering(http.StatusOK, fake.Object{"type": "none"})},
	"POST /v2/bot/chat/loading/start":         {Name: "showLoadingAnimation", Handle: answering(http.StatusAccepted, fake.Object{})},

	// LINE has many more.
	"/v2/":     {},
	"/oauth2/": {},
})

// digest gives 32 hexadecimal digits in no order.
func digest(of ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, of...))
	return hex.EncodeToString(sum[:16])
}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (d Dialect) Identity(serial int64, secret string) fake.Identity {
	channelSecret := "channel" + secret
	return fake.Identity{UserID: d.HumanID(serial), Name: botName, Token: secret + "/+=", WebhookSecret: channelSecret, Connection: map[string]string{"channelSecret": channelSecret}}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return "U" + digest(serial) }

// ChatID implements [fake.Dialect]. A direct chat goes by the human's id.
func (d Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	if kind == fake.Direct {
		return d.HumanID(serial)
	}
	return "C" + digest(serial)
}

// MessageID implements [fake.Dialect]. It is too large for a float, and unique across chats.
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	ofChat, _ := strconv.ParseInt(chat.ID[1:9], 16, 64)
	return strconv.FormatInt(46e16+ofChat*1e6+int64(serial), 10)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	endpoint := router.Find(call, notFound)
	if endpoint.Handle == nil {
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	} else if call.HTTP.Header.Get(retryKeyHeader) != "" && endpoint.Name != "pushMessage" {
		endpoint.Handle = fake.Refusing(endpoint.Name, keyNotTaken).Handle
	}
	return fake.Credential{Token: call.BearerToken()}, endpoint
}

// Refuse implements [fake.Dialect]. A refusal's Code is the property that its text is about.
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	if refusal.Code == "" {
		return answer(refusal.Status, fake.Object{"message": refusal.Text})
	}
	return answer(refusal.Status, fake.Object{
		"message": "The request body has 1 error(s)", "details": []fake.Object{{"message": refusal.Text, "property": refusal.Code}},
	})
}

func answer(status int, body fake.Object) fake.Response {
	response := fake.JSON(status, body)
	response.Header = http.Header{"X-Line-Request-Id": {requestID(time.Now().UnixNano())}}
	return response
}

func requestID(of any) string {
	id := digest(of)
	return strings.Join([]string{id[:8], id[8:12], id[12:16], id[16:20], id[20:]}, "-")
}

func answering(status int, body fake.Object) func(*fake.Call) fake.Response {
	return func(*fake.Call) fake.Response { return answer(status, body) }
}

func getBotInfo(call *fake.Call) fake.Response {
	id := call.Account.UserID
	return answer(http.StatusOK, fake.Object{"userId": id, "basicId": "@" + id[1:9], "displayName": botName, "chatMode": "bot", "markAsReadMode": "auto"})
}

func getWebhookEndpoint(call *fake.Call) fake.Response {
	address := call.Account.Webhook().URL
	if address == "" {
		return call.Refuse(notFound)
	}
	return answer(http.StatusOK, fake.Object{"endpoint": address, "active": true})
}

func getProfile(call *fake.Call) fake.Response {
	id := call.HTTP.PathValue("user")
	if !call.Account.IsHuman(id) {
		return call.Refuse(notFound)
	}
	return answer(http.StatusOK, fake.Object{"userId": id, "displayName": "Human"})
}

func getGroupSummary(call *fake.Call) fake.Response {
	chat := call.Chat(call.HTTP.PathValue("group"))
	if chat == nil || chat.Kind == fake.Direct {
		return call.Refuse(notFound)
	}
	return answer(http.StatusOK, fake.Object{"groupId": chat.ID, "groupName": "Room"})
}
