package zalopersonal

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is what zca-js sends and expects.
type Dialect struct{}

var router = fake.NewRouter(map[string]fake.Endpoint{
	"GET /api/login/getLoginInfo":  {Name: "getLoginInfo", Handle: getLoginInfo},
	"GET /api/login/getServerInfo": {Name: "getServerInfo", Handle: getServerInfo},
	"GET /{$}":                     {Name: "listen", Effect: fake.Receive, Handle: openSocket},

	"POST /api/message/sms":   {Name: "sendMessage", Effect: fake.Post, Handle: sendText},
	"POST /api/message/quote": {Name: "sendQuote", Effect: fake.Post, Handle: sendText},
	"POST /api/group/sendmsg": {Name: "sendGroupMessage", Effect: fake.Post, Handle: sendText},
	"POST /api/group/mention": {Name: "sendGroupMention", Effect: fake.Post, Handle: sendText},
	"POST /api/group/quote":   {Name: "sendGroupQuote", Effect: fake.Post, Handle: sendText},

	"POST /api/{scope}/photo_original/upload": {Name: "uploadPhoto", Effect: fake.Upload, Handle: uploadPhoto},
	"POST /api/{scope}/photo_original/send":   {Name: "sendPhoto", Effect: fake.Post, Handle: sendPhoto},

	"GET /api/social/profile/me-v2": {Name: "fetchAccountInfo", Handle: getProfile},
	"POST /api/group/getmg-v2":      {Name: "getGroupInfo", Handle: getGroups},
	"POST /api/{scope}/typing":      {Name: "sendTypingEvent", Handle: done},
	"POST /api/{scope}/seenv2":      {Name: "sendSeenEvent", Handle: done},
	"POST /api/{scope}/deliveredv2": {Name: "sendDeliveredEvent", Handle: done},
	"GET /keepalive":                {Name: "keepAlive", Handle: done},

	// The web client has many more.
	"/api/": {},
})

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. The token is the cookie zpw_sek of an earlier login.
func (d Dialect) Identity(serial int64, secret string) fake.Identity {
	return fake.Identity{UserID: d.HumanID(serial), Name: botName, Token: secret, Connection: map[string]string{
		"imei": fmt.Sprintf("00000000-0000-4000-8000-%012d", serial), "userAgent": "Mozilla/5.0",
	}}
}

// HumanID implements [fake.Dialect]. It is too large for a float.
func (Dialect) HumanID(serial int64) string { return strconv.FormatInt(5e18+serial, 10) }

// ChatID implements [fake.Dialect]. A direct chat goes by the human's id, and a group's looks no different.
func (d Dialect) ChatID(_ fake.ChatKind, serial int64) string { return d.HumanID(serial) }

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(_ *fake.Chat, serial int, _ time.Time) string {
	return strconv.Itoa(7e12 + serial)
}

// Route implements [fake.Dialect]. It puts a form's sealed JSON in the form's place, so that
// handlers and the ledger read its fields.
func (Dialect) Route(call *fake.Call) (credential fake.Credential, endpoint fake.Endpoint) {
	if cookie, err := call.HTTP.Cookie("zpw_sek"); err == nil {
		credential.Token = cookie.Value
	}
	endpoint = router.Find(call, unknownPath)
	if endpoint.Handle == nil {
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	} else if call.HTTP.Method == http.MethodPost && endpoint.Effect != fake.Upload {
		form, _ := url.ParseQuery(string(call.Body))
		call.Body = sessionKey(credential.Token).open(form.Get("params"))
		call.HTTP.Header.Set("Content-Type", "application/json")
	}
	return credential, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	code, err := strconv.Atoi(refusal.Code)
	if err != nil {
		return fake.HTMLPage(refusal.Status, refusal.Text)
	}
	return fake.JSON(refusal.Status, fake.Object{"error_code": code, "error_message": refusal.Text, "data": nil})
}

func success(data any) fake.Object {
	return fake.Object{"error_code": 0, "error_message": "Successful.", "data": data}
}

// answer is a success inside another, which holds it sealed.
func (k key) answer(data any) fake.Response {
	return fake.JSON(http.StatusOK, success(k.seal(fake.Encode(success(data)))))
}

func answer(call *fake.Call, data any) fake.Response {
	return sessionKey(call.Account.Token).answer(data)
}

func done(call *fake.Call) fake.Response { return answer(call, fake.Object{"status": 0}) }
