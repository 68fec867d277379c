package qa

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	textLimit      = 2000
	captionLimit   = 500
	fileLimit      = 8 << 20
	pageLimit      = 100
	streamLifetime = 5 * time.Minute
	keyWindow      = time.Hour
)

func refusal(name string, class fake.Class, status int) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: name}
}

func refusalOf(form fake.Form, name string) *fake.Refusal {
	r := refusal(name, fake.InvalidPayload, http.StatusBadRequest)
	r.Form = form
	return r
}

var (
	unauthorized    = refusal("unauthorized", fake.Auth, http.StatusUnauthorized)
	forbidden       = refusal("forbidden", fake.Permission, http.StatusForbidden)
	chatNotFound    = refusal("chat-not-found", fake.NotFound, http.StatusNotFound)
	messageNotFound = refusal("message-not-found", fake.NotFound, http.StatusNotFound)
	fileNotFound    = refusal("file-not-found", fake.NotFound, http.StatusNotFound)
	unknownPath     = refusal("unknown-path", fake.NotFound, http.StatusNotFound)
	badRequest      = refusal("bad-request", fake.InvalidPayload, http.StatusBadRequest)
	emptyMessage    = refusal("empty-message", fake.InvalidPayload, http.StatusBadRequest)
	tooLong         = refusal("too-long", fake.InvalidPayload, http.StatusBadRequest)
	streamClosed    = refusal("stream-closed", fake.Conflict, http.StatusConflict)
	badQuote        = refusal("bad-quote", fake.InvalidPayload, http.StatusBadRequest)
)

var everything = fake.Abilities{Silent: true, Editable: true, Deletable: true, Findable: true, Taggable: true}

var profile = &fake.Profile{
	Name: "qa", Title: "the QA channel",
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: captionLimit,
	Threads: true, Replies: fake.NativeReplies, Quotes: true,
	Kinds: map[fake.Kind]fake.Abilities{
		fake.Text: everything, fake.Media: everything, fake.Voice: everything, fake.Card: everything,
	},
	IdempotencyKeys: true, RateLimitPerAccount: true,
	Inbound:      fake.Inbound{Acknowledged: true, Redelivers: true, Repeats: true},
	Streams:      fake.Streams{Lifetime: streamLifetime},
	Unauthorized: unauthorized,
	RateLimited:  refusal("rate-limited", fake.RateLimit, http.StatusTooManyRequests),
	ServerError:  refusal("server-error", fake.Transient, http.StatusInternalServerError),
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		unauthorized, forbidden, chatNotFound,
		refusalOf(fake.FormMarkup, "markup-refused"),
		refusalOf(fake.FormCard, "card-refused"),
		refusalOf(fake.FormVoice, "voice-refused"),
	},
}

func roleOf(name, value string) fake.FieldRole {
	switch key, _, _ := strings.Cut(name, "/"); {
	case key == "metadata":
		return fake.HiddenField
	case value == "false" || value == "[]":
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
