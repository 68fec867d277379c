package tlon

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the wire protocol of a bot's own ship.
type Dialect struct{}

const cookiePrefix = "urbauth-"

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST /~/login":         {Name: "login", Handle: login, Refuse: refuseLogin},
	"GET /~/name":           {Name: "name", Handle: name},
	"GET /~/host":           {Name: "host", Handle: name},
	"GET /~/channel/{uid}":  {Name: "events", Effect: fake.Receive, Handle: openStream},
	"PUT /~/channel/{uid}":  {Name: "actions"},
	"POST /~/channel/{uid}": {Name: "actions"},
	"GET /~/scry/":          {Name: "scry"},

	// Eyre has no such method: a channel ends by an action.
	"DELETE /~/channel/{uid}": fake.Refusing("delete", badActions),
	"/":                       {Name: "other"},
})

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. The ship's code is exchanged for a cookie.
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	ship := shipOf(serial)
	return fake.Identity{UserID: ship, Token: "0v" + secret, ClientSecret: secret, Connection: map[string]string{"ship": ship}}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return shipOf(serial) }

// ChatID implements [fake.Dialect]. Another ship than the bot's hosts each channel.
func (Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	if kind == fake.Direct {
		return shipOf(serial)
	}
	return "chat/" + shipOf(serial) + "/general"
}

// MessageID implements [fake.Dialect], for a channel's host or the human.
func (Dialect) MessageID(chat *fake.Chat, serial int, now time.Time) string {
	if chat.Kind == fake.Direct {
		return chat.ID + "/" + dotted(dateOf(now, serial))
	}
	return dateOf(now, serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	endpoint := router.Find(call, unknownPath)
	switch endpoint.Name {
	case "login":
		return fake.Credential{ClientSecret: call.Params().Get("password")}, endpoint
	case "actions":
		endpoint = routeActions(call)
	case "scry":
		endpoint = routeScry(strings.TrimPrefix(call.HTTP.URL.Path, "/~/scry"))
	case "other":
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	}
	for _, cookie := range strings.Split(call.HTTP.Header.Get("Cookie"), ";") {
		if name, token, _ := strings.Cut(strings.TrimSpace(cookie), "="); strings.HasPrefix(name, cookiePrefix) {
			return fake.Credential{Token: token}, endpoint
		}
	}
	return fake.Credential{}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	return fake.HTMLPage(refusal.Status, refusal.Text)
}

func refuseLogin(*fake.Refusal, time.Duration) fake.Response { return Dialect{}.Refuse(wrongCode, 0) }

func login(call *fake.Call) fake.Response {
	cookie := cookiePrefix + call.Account.UserID + "=" + call.Account.Token + "; Path=/; Max-Age=2592000"
	return fake.Response{Status: http.StatusNoContent, Header: http.Header{"Set-Cookie": {cookie}}}
}

func name(call *fake.Call) fake.Response {
	return fake.Response{ContentType: "text/plain", Body: []byte(call.Account.UserID)}
}
