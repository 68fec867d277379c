package nextcloudtalk

import (
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	textLimit      = 32000
	referenceLimit = 64
	shortestRandom = 32
	defaultPage    = 100
	pageLimit      = 200
)

var profile = &fake.Profile{
	Name: "nextcloud-talk", Title: "Nextcloud Talk",
	TextLimit: textLimit, TextOverflow: textLimit + 1,
	Replies: fake.NativeReplies,
	Kinds:   map[fake.Kind]fake.Abilities{fake.Text: {Silent: true, Findable: true}},
	NoIDs:   true, RateLimitPerAccount: true, WaitUnstated: true,
	Inbound: fake.Inbound{
		Acknowledged: true, Deadline: 5 * time.Second, GivesUp: true, BotsUnheard: true, NoMentions: true, NoEdits: true,
	},
	Unauthorized: unauthorized,
	RateLimited:  refusal("throttled", fake.RateLimit, http.StatusTooManyRequests, "Reached maximum delay"),
	ServerError:  refusal("server-error", fake.Transient, http.StatusInternalServerError, "Internal Server Error"),
	RoleOf:       roleOf,
	Refusals:     []*fake.Refusal{unauthorized},
}

// Talk's own refusals differ only in their status.
var (
	unauthorized = refusal("unauthorized", fake.Auth, http.StatusUnauthorized, "")
	unsigned     = refusal("unsigned", fake.Auth, http.StatusBadRequest, "")
	badRequest   = refusal("bad-request", fake.InvalidPayload, http.StatusBadRequest, "")
	tooLong      = refusal("too-long", fake.InvalidPayload, http.StatusRequestEntityTooLarge, "")
	notFound     = refusal("not-found", fake.NotFound, http.StatusNotFound, "")
	unknownPath  = refusal("unknown-path", fake.NotFound, http.StatusNotFound, "Invalid query, please check the syntax.")
	noOCSHeader  = refusal("no-ocs-header", fake.InvalidPayload, http.StatusPreconditionFailed, "CSRF check failed")
)

func refusal(name string, class fake.Class, status int, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Text: text}
}

func roleOf(name, value string) fake.FieldRole {
	switch {
	case name == "referenceId":
		return fake.HiddenField
	case name == "format", name == "silent" && value == "false", name == "replyTo" && value == "0":
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
