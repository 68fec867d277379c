package synologychat

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is Synology Chat's wire protocol.
type Dialect struct{}

const (
	entry = "/webapi/entry.cgi"
	api   = "SYNO.Chat.External"
)

var methods = map[string]fake.Endpoint{
	"chatbot":   {Effect: fake.Post, Handle: chatbot},
	"user_list": {Effect: fake.Other, Handle: listUsers},

	"incoming":      {Effect: fake.Post},
	"post_list":     {Effect: fake.Lookup},
	"channel_list":  {Effect: fake.Other},
	"post_file_get": {Effect: fake.Other},
}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. One token serves in both directions.
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	return fake.Identity{UserID: strconv.FormatInt(serial, 10), Token: secret, WebhookSecret: secret}
}

// Configure implements [fake.Configurer]. The URL is as Chat's settings page shows it.
func (Dialect) Configure(bot *fake.Account, settings map[string]string) {
	settings["incomingUrl"] = bot.BaseURL() + entry + "?api=" + api + "&method=chatbot&version=2&token=%22" + bot.Token + "%22"
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return strconv.FormatInt(serial, 10) }

// ChatID implements [fake.Dialect]. A bot knows a chat only by the id of its user.
func (d Dialect) ChatID(_ fake.ChatKind, serial int64) string { return d.HumanID(serial) }

// MessageID implements [fake.Dialect]. No id fits in 32 bits.
func (Dialect) MessageID(_ *fake.Chat, serial int, _ time.Time) string {
	return strconv.FormatInt(6<<32+int64(serial), 10)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	params := call.Params()
	method, token := params.Get("method"), strings.Trim(params.Get("token"), `"`)
	endpoint, known := methods[method]
	switch endpoint.Name = method; {
	case call.HTTP.URL.Path != entry || params.Get("api") != api:
		endpoint = fake.Refusing(call.HTTP.URL.Path, noSuchAPI)
	case !known:
		endpoint = fake.Refusing(method, noSuchMethod)
	case token == "":
		endpoint = fake.Refusing(method, noToken)
	}
	return fake.Credential{Token: token}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	failure := fake.Object{"code": refusal.Status}
	if code, err := strconv.Atoi(refusal.Code); err == nil {
		failure["code"] = code
	}
	if refusal.Text != "" {
		failure["errors"] = refusal.Text
	}
	return fake.JSON(refusal.Status, fake.Object{"error": failure, "success": false})
}

// Announce implements [fake.Announcer].
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Message.FromBot {
		return nil
	}
	return []fake.Event{event}
}

// Push implements [fake.Pusher]. Nothing is signed: the token in the form is the only proof.
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	m := &event.Message
	form := url.Values{
		"user_id": {m.Sender}, "username": {username(m.Sender)}, "post_id": {m.ID},
		"timestamp": {strconv.FormatInt(m.SentAt.UnixMilli(), 10)}, "text": {m.Text},
	}
	if proof != fake.NoProof {
		form.Set("token", proof.Secret(secret))
	}
	return http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode())
}
