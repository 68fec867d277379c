package discord

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

// Text is counted in code points, as it was sent.
const (
	textLimit   = 2000
	nonceLimit  = 25
	nonceWindow = 3 * time.Minute
	// sessionLifetime is how long a gateway session outlives its socket.
	sessionLifetime = 3 * time.Minute
)

func refusal(name string, class fake.Class, status, code int, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: strconv.Itoa(code), Text: text}
}

func badRequest(name string, code int, text string) *fake.Refusal {
	return refusal(name, fake.InvalidPayload, http.StatusBadRequest, code, text)
}

// formError is an "Invalid Form Body" about the field at a dotted path.
func formError(path, reason, text string) *fake.Refusal {
	r := badRequest("invalid-form-body", 50035, text)
	r.Code += " " + path + " " + reason
	return r
}

func required(path string) *fake.Refusal {
	return formError(path, "BASE_TYPE_REQUIRED", "This field is required")
}

func overLimit(path string, limit int) *fake.Refusal {
	return formError(path, "BASE_TYPE_MAX_LENGTH", fmt.Sprintf("Must be %d or fewer in length.", limit))
}

func checkLength(path, text string, limit int) *fake.Refusal {
	if utf8.RuneCountInString(text) > limit {
		return overLimit(path, limit)
	}
	return nil
}

func notSnowflake(path, value string) *fake.Refusal {
	return formError(path, "NUMBER_TYPE_COERCE", fmt.Sprintf("Value %q is not snowflake.", value))
}

func classed(class fake.Class, r fake.Refusal) *fake.Refusal {
	r.Class = class
	return &r
}

func ofForm(form fake.Form, name string, r *fake.Refusal) *fake.Refusal {
	r.Form, r.Name = form, name
	return r
}

var (
	unauthorized   = refusal("unauthorized", fake.Auth, http.StatusUnauthorized, 0, "401: Unauthorized")
	unknownPath    = refusal("unknown-path", fake.NotFound, http.StatusNotFound, 0, "404: Not Found")
	wrongMethod    = refusal("wrong-method", fake.NotFound, http.StatusMethodNotAllowed, 0, "405: Method Not Allowed")
	unknownChannel = refusal("unknown-channel", fake.NotFound, http.StatusNotFound, 10003, "Unknown Channel")
	unknownGuild   = refusal("unknown-guild", fake.NotFound, http.StatusNotFound, 10004, "Unknown Guild")
	unknownMessage = refusal("unknown-message", fake.NotFound, http.StatusNotFound, 10008, "Unknown Message")
	unknownUser    = refusal("unknown-user", fake.NotFound, http.StatusNotFound, 10013, "Unknown User")
	unknownReply   = classed(fake.NotFound, *formError("message_reference", "MESSAGE_REFERENCE_UNKNOWN_MESSAGE", "Unknown message"))
	// sentAndDeleted answers a nonce whose message is gone.
	sentAndDeleted = classed(fake.Conflict, *unknownMessage)
	threadExists   = refusal("thread-exists", fake.Conflict, http.StatusBadRequest, 160004, "A thread has already been created for this message")
	notAuthor      = refusal("not-author", fake.Permission, http.StatusForbidden, 50005, "Cannot edit a message authored by another user")
	noPermission   = refusal("missing-permissions", fake.Permission, http.StatusForbidden, 50013, "Missing Permissions")
	tooLarge       = refusal("too-large", fake.InvalidPayload, http.StatusRequestEntityTooLarge, 40005, "Request entity too large")

	emptyMessage     = badRequest("empty-message", 50006, "Cannot send an empty message")
	wrongChannelType = badRequest("wrong-channel-type", 50024, "Cannot execute action on this channel type")
	badRecipient     = badRequest("bad-recipient", 50033, "Invalid Recipient(s)")
	badJSON          = badRequest("bad-json", 50109, "The request body contains invalid JSON.")
	voiceWithContent = badRequest("bad-voice", 50159, "Voice messages do not support additional content.")
	voiceNotAudio    = badRequest("bad-voice", 50160, "Voice messages must have a single audio attachment.")
	voiceNoMetadata  = badRequest("bad-voice", 50161, "Voice messages must have supporting metadata.")
	voiceEdited      = badRequest("bad-voice", 50162, "Voice messages cannot be edited.")
)

var profile = &fake.Profile{
	Name: "discord", Title: "Discord",
	Hosts:     []string{"discord.com", "gateway.discord.gg", "cdn.discordapp.com"},
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: textLimit,
	Threads: true, Replies: fake.NativeReplies,
	Kinds: map[fake.Kind]fake.Abilities{
		fake.Text:  {Silent: true, Deletable: true, Editable: true},
		fake.Media: {Silent: true, Deletable: true},
		fake.Voice: {Silent: true, Deletable: true},
		fake.Card:  {Silent: true, Deletable: true},
	},
	IdempotencyKeys: true,
	Inbound:         fake.Inbound{Repeats: true, ThreadsAreChats: true, Captions: true},
	Unauthorized:    unauthorized,
	RateLimited:     refusal("rate-limited", fake.RateLimit, http.StatusTooManyRequests, 0, "You are being rate limited."),
	ServerError:     refusal("server-error", fake.Transient, http.StatusInternalServerError, 0, "500: Internal Server Error"),
	RoleOf:          roleOf,
	Refusals: []*fake.Refusal{
		unauthorized,
		refusal("missing-access", fake.Permission, http.StatusForbidden, 50001, "Missing Access"),
		noPermission,
		refusal("cannot-message-user", fake.Permission, http.StatusForbidden, 50007, "Cannot send messages to this user"),
		unknownChannel,
		ofForm(fake.FormCard, "components", formError("components", "COMPONENT_VALIDATION_FAILED", "Component validation failed")),
		ofForm(fake.FormVoice, "voice", badRequest("", 50173, "You cannot send voice messages in this channel.")),
	},
}

func roleOf(name, value string) fake.FieldRole {
	switch name = strings.TrimPrefix(name, "payload_json/"); name {
	case "nonce", "enforce_nonce":
		return fake.HiddenField
	case "message_reference/fail_if_not_exists":
		return map[string]fake.FieldRole{"true": fake.IdleField}[value]
	case "flags", "message_reference/type":
		return map[string]fake.FieldRole{"0": fake.IdleField}[value]
	case "allowed_mentions/parse":
		// An empty list is how mentions are turned off.
		return fake.PlainField
	default:
		return map[string]fake.FieldRole{"false": fake.IdleField, "[]": fake.IdleField}[value]
	}
}
