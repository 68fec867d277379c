package irc

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

// Dialect is the client protocol of IRC.
type Dialect struct{}

const server = "irc.conform.test"

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. The token is the server password.
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	nick := fmt.Sprint("bot", serial)
	return fake.Identity{UserID: nick, Token: secret, Connection: map[string]string{"nick": nick}}
}

// Configure implements [fake.Configurer].
func (Dialect) Configure(bot *fake.Account, settings map[string]string) {
	settings["channels"] = strings.Join(ircline.Rooms(bot), ",")
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprint("alice", serial) }

// ChatID implements [fake.Dialect]. A direct chat is known by the other's nick.
func (d Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	if kind == fake.Direct {
		return d.HumanID(serial)
	}
	return fmt.Sprint("#room", serial)
}

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(_ *fake.Chat, serial int, now time.Time) string {
	return fmt.Sprintf("433~%d~%d", now.Unix(), serial)
}

// Route implements [fake.Dialect]. IRC has no HTTP.
func (Dialect) Route(*fake.Call) (fake.Credential, fake.Endpoint) {
	return fake.Credential{}, fake.Refusing("http", badPassword)
}

// Refuse implements [fake.Dialect], for a request by HTTP. Each command words its own errors.
func (Dialect) Refuse(*fake.Refusal, time.Duration) fake.Response {
	return fake.HTMLPage(http.StatusBadRequest, "This is an IRC server: connect to its host and port")
}

// Lines implements [fake.Liner].
func (Dialect) Lines() *fake.SocketDialect {
	lines := ircline.Socket(server, "")
	lines.Route, lines.Received, lines.Frame = route, receive, relay
	return lines
}

// reply is a numeric for the client.
func reply(socket *fake.Socket, code, rest string) []byte {
	return ircline.Format(nil, ":%s %s %s %s", server, code, ircline.Of(socket).Name(), rest)
}

// refusal is an error's numeric. Subject is what it is about, if it names anything.
func refusal(socket *fake.Socket, r *fake.Refusal, subject string) []byte {
	if r == noRecipient || r == noText || r == tagsTooLong || r == badPassword {
		return reply(socket, r.Code, ":"+r.Text)
	}
	return reply(socket, r.Code, subject+" :"+r.Text)
}

func source(nick string) string { return nick + "!~" + nick + "@conform.test" }
