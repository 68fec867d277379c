package matrix

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	eventLimit = 65536
	// envelopeSize stands for what the server puts around the content: ids,
	// parent events, hashes and a signature.
	envelopeSize = 700
	textLimit    = 60000
	uploadLimit  = 50 << 20
	// pageLimit is under what clients ask for, since a page may be short and not the last.
	pageLimit = 90
	keyWindow = 24 * time.Hour
)

var profile = &fake.Profile{
	Name: "matrix", Title: "Matrix",
	TextLimit: textLimit, TextOverflow: eventLimit + 1, CaptionLimit: textLimit,
	Threads: true, Replies: fake.NativeReplies,
	Kinds: map[fake.Kind]fake.Abilities{
		fake.Text:  {Silent: true, Editable: true, Deletable: true, Findable: true, Taggable: true},
		fake.Media: {Deletable: true, Findable: true, Taggable: true},
		fake.Voice: {Deletable: true, Findable: true, Taggable: true},
	},
	IdempotencyKeys: true, RateLimitPerAccount: true,
	Inbound:      fake.Inbound{Redelivers: true, Repeats: true, BotsUnmarked: true, BareMentions: true, Captions: true},
	Unauthorized: unknownToken, RateLimited: rateLimited, ServerError: serverError,
	RoleOf: roleOf,
	Refusals: []*fake.Refusal{
		unknownToken,
		expiredToken,
		notInRoom("@bot:"+serverName, "!room:"+serverName),
		forbidden("power-level", "You don't have permission to post that to the room. user_level (0) < send_level (50)"),
		// Markup doubles an event, so it can be too large where the plain text is not.
		{
			Name: "markup", Form: fake.FormMarkup,
			Class: eventTooLarge.Class, Status: eventTooLarge.Status, Code: eventTooLarge.Code, Text: eventTooLarge.Text,
		},
	},
}

var (
	unknownToken = refusal("unknown-token", fake.Auth, http.StatusUnauthorized, "M_UNKNOWN_TOKEN", "Invalid access token passed.")
	expiredToken = refusal("expired-token", fake.Auth, http.StatusUnauthorized, "M_UNKNOWN_TOKEN", "Access token has expired")
	rateLimited  = refusal("rate-limited", fake.RateLimit, http.StatusTooManyRequests, "M_LIMIT_EXCEEDED", "Too Many Requests")
	serverError  = refusal("server-error", fake.Transient, http.StatusInternalServerError, "M_UNKNOWN", "Internal server error")

	unknownPath = refusal("unknown-path", fake.NotFound, http.StatusNotFound, "M_UNRECOGNIZED", "Unrecognized request")
	wrongMethod = refusal("wrong-method", fake.NotFound, http.StatusMethodNotAllowed, "M_UNRECOGNIZED", "Unrecognized request")

	eventTooLarge   = tooLarge("event too large")
	eventNotFound   = notFound("Event not found.")
	unknownRelation = refusal("unknown-relation", fake.NotFound, http.StatusBadRequest, "M_UNKNOWN", "Can't send relation to unknown event")
)

func refusal(name string, class fake.Class, status int, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: code, Text: text}
}

func missingToken(text string) *fake.Refusal {
	return refusal("missing-token", fake.Auth, http.StatusUnauthorized, "M_MISSING_TOKEN", text)
}

func forbidden(name, text string) *fake.Refusal {
	return refusal(name, fake.Permission, http.StatusForbidden, "M_FORBIDDEN", text)
}

// notInRoom is also the answer for a room that does not exist.
func notInRoom(user, room string) *fake.Refusal {
	return forbidden("not-in-room", fmt.Sprintf("User %s not in room %s", user, room))
}

func notFound(text string) *fake.Refusal {
	return refusal("not-found", fake.NotFound, http.StatusNotFound, "M_NOT_FOUND", text)
}

func tooLarge(text string) *fake.Refusal {
	return refusal("too-large", fake.InvalidPayload, http.StatusRequestEntityTooLarge, "M_TOO_LARGE", text)
}

func badRequest(code, text string) *fake.Refusal {
	return refusal("bad-request", fake.InvalidPayload, http.StatusBadRequest, code, text)
}

// invalid is a bad request for which Synapse has no code.
func invalid(text string) *fake.Refusal { return badRequest("M_UNKNOWN", text) }

func badJSON(text string) *fake.Refusal { return badRequest("M_BAD_JSON", text) }

func badParameter(text string) *fake.Refusal { return badRequest("M_INVALID_PARAM", text) }

func roleOf(name, value string) fake.FieldRole {
	switch key, _, _ := strings.Cut(name, "/"); {
	case !specKey.MatchString(key):
		return fake.HiddenField
	case value == "false" || value == "[]":
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
