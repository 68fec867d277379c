package line

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// textLimit and altTextLimit are in UTF-16 code units.
	textLimit     = 5000
	altTextLimit  = 1500
	messagesLimit = 5
	keyWindow     = 24 * time.Hour
	// A reply token lasts for tokenLifetime from each push, while its event is younger than tokenHorizon.
	tokenLifetime = time.Minute
	tokenHorizon  = 20 * time.Minute

	botName = "Bot"
)

var profile = &fake.Profile{
	Name: "line", Title: "LINE", Hosts: []string{"api.line.me", "api-data.line.me"},
	TextLimit: textLimit, TextOverflow: textLimit + 1,
	// A quote takes a token from the message's event, so its id is not enough to answer it.
	Replies:         fake.NoReplies,
	Kinds:           map[fake.Kind]fake.Abilities{fake.Text: {Silent: true}, fake.Media: {Silent: true}, fake.Card: {Silent: true}},
	IdempotencyKeys: true, WaitUnstated: true,
	Inbound: fake.Inbound{
		Acknowledged: true, Redelivers: true, Deadline: 2 * time.Second, Retries: []time.Duration{time.Second, time.Minute},
		Repeats: true, BotsUnheard: true, NoEdits: true,
	},
	Unauthorized: badToken,
	RateLimited:  refusal("rate-limited", fake.RateLimit, http.StatusTooManyRequests, "The API rate limit has been exceeded. Try again later."),
	ServerError:  refusal("server-error", fake.Transient, http.StatusInternalServerError, "An error occurred in the backend server"),
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		badToken, unreachable,
		refusal("forbidden", fake.Permission, http.StatusForbidden, "Access to this API is not available for your account"),
		refusal("monthly-limit", fake.Permission, http.StatusTooManyRequests, "You have reached your monthly limit."),
	},
}

var (
	badToken      = refusal("bad-token", fake.Auth, http.StatusUnauthorized, "Authentication failed due to the following reason: invalid token.")
	unreachable   = refusal("unreachable", fake.NotFound, http.StatusBadRequest, "Failed to send messages")
	badReplyToken = refusal("invalid-reply-token", fake.NotFound, http.StatusBadRequest, "Invalid reply token")
	notFound      = refusal("not-found", fake.NotFound, http.StatusNotFound, "Not found")
	badKey        = refusal("bad-retry-key", fake.InvalidPayload, http.StatusBadRequest, "The value for the 'X-Line-Retry-Key' parameter is invalid")
	keyNotTaken   = refusal("retry-key-not-taken", fake.InvalidPayload, http.StatusBadRequest, "This endpoint takes no retry key")
)

func refusal(name string, class fake.Class, status int, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Text: text}
}

func invalid(property, text string) *fake.Refusal {
	return &fake.Refusal{Name: "invalid-body", Class: fake.InvalidPayload, Status: http.StatusBadRequest, Code: property, Text: text}
}

func roleOf(name, value string) fake.FieldRole {
	switch {
	case name == "notificationDisabled" && value == "false", value == "[]":
		return fake.IdleField
	case name == "replyToken", strings.HasSuffix(name, "/quoteToken"):
		return fake.HiddenField
	default:
		return fake.PlainField
	}
}
