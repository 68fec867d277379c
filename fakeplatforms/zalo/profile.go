package zalo

import (
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// Zalo does not say how it counts, so the fake takes the unit that refuses least: code points.
	textLimit                     = 2000
	shortestSecret, longestSecret = 8, 256
	defaultPoll                   = 30 * time.Second
)

var profile = &fake.Profile{
	Name: "zalo", Title: "Zalo",
	Hosts:     []string{"bot-api.zaloplatforms.com", "bot-api.zapps.me"},
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: textLimit,
	Kinds:      map[fake.Kind]fake.Abilities{fake.Text: {}, fake.Media: {}},
	ImagesOnly: true, WaitUnstated: true,
	Inbound: fake.Inbound{
		Acknowledged: true, PollConsumes: true, Deadline: 30 * time.Second, GivesUp: true, BotsUnheard: true, MentionsOnly: true, NoDirectMentions: true, NoEdits: true,
	},
	Unauthorized: unauthorized,
	RateLimited:  refusal("quota-exceeded", fake.RateLimit, http.StatusTooManyRequests, "429", "Quota exceeded"),
	ServerError:  refusal("server-error", fake.Transient, http.StatusInternalServerError, "500", "Internal server error"),
	RoleOf:       func(string, string) fake.FieldRole { return fake.PlainField },
	Refusals:     []*fake.Refusal{unauthorized, refusal("unauthorized-in-200", fake.Auth, http.StatusOK, "401", "Unauthorized")},
}

// An error comes under its own HTTP status or under 200, and a client must read both.
var (
	unauthorized = refusal("unauthorized", fake.Auth, http.StatusUnauthorized, "401", "Unauthorized")
	badRequest   = refusal("bad-request", fake.InvalidPayload, http.StatusOK, "400", "Bad request")
	notFound     = refusal("not-found", fake.NotFound, http.StatusNotFound, "404", "Not Found")
	emptyPoll    = refusal("request-timeout", fake.Transient, http.StatusOK, "408", "Request timeout")
)

func refusal(name string, class fake.Class, status int, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: code, Text: text}
}
