package googlechat

import (
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// sizeLimit is in bytes, for text and cards together.
	sizeLimit = 32_000
	// Google states no time after which a request's id is forgotten.
	keyWindow = 365 * 24 * time.Hour
)

var anyMessage = fake.Abilities{Silent: true, Editable: true, Deletable: true, Findable: true}

var profile = &fake.Profile{
	Name: "googlechat", Title: "Google Chat",
	Hosts:     []string{"chat.googleapis.com", "oauth2.googleapis.com", "www.googleapis.com"},
	TextLimit: sizeLimit, TextOverflow: sizeLimit + 1,
	Threads: true, Replies: fake.ThreadReplies, NoDirectThreads: true, ThreadIDs: threadIDs,
	Kinds:           map[fake.Kind]fake.Abilities{fake.Text: anyMessage, fake.Card: anyMessage},
	IdempotencyKeys: true, WaitUnstated: true,
	Inbound: fake.Inbound{
		Acknowledged: true, Deadline: 30 * time.Second, Retries: []time.Duration{time.Second, 10 * time.Second}, GivesUp: true,
		Repeats: true, BotsOptIn: true, MentionsOnly: true, NoEdits: true, DatedProof: true, DateRequired: true,
	},
	Unauthorized: unauthenticated,
	RateLimited:  refusal("quota", fake.RateLimit, http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "Resource has been exhausted (e.g. check quota)."),
	ServerError:  refusal("internal", fake.Transient, http.StatusInternalServerError, "INTERNAL", "Internal error encountered."),
	RoleOf:       roleOf,
	Refusals:     []*fake.Refusal{unauthenticated, notMember},
}

var (
	unauthenticated = refusal("unauthenticated", fake.Auth, http.StatusUnauthorized, "UNAUTHENTICATED", "Request had invalid authentication credentials.")
	invalidGrant    = refusal("invalid-grant", fake.Auth, http.StatusBadRequest, "invalid_grant", "Invalid JWT.")
	notMember       = denied("not-a-member", "This Chat app is not a member of this space.")
	notOwn          = denied("not-own", "A Chat app changes only its own messages.")
	needsUser       = denied("needs-user", "Request had insufficient authentication scopes.")
	alreadyExists   = refusal("already-exists", fake.Conflict, http.StatusConflict, "ALREADY_EXISTS", "A message with this ID already exists.")

	unknownPath     = notFound("unknown-path", "Method not found.")
	messageNotFound = notFound("message-not-found", "Message not found.")
	threadNotFound  = notFound("thread-not-found", "Thread not found.")
	spaceNotFound   = notFound("space-not-found", "The specified direct message doesn't exist.")

	badBody      = invalid("bad-body", "Invalid JSON payload received.")
	emptyMessage = invalid("empty-message", "Message cannot be empty.")
	tooLong      = invalid("too-long", "The message is larger than 32,000 bytes.")
	badThread    = invalid("bad-thread", "The request contains an invalid thread resource name")
	badMessageID = invalid("bad-message-id", "A custom ID begins with client-, and has up to 63 lowercase letters, numbers and hyphens.")
	badMask      = invalid("bad-mask", "The update mask is missing, or names a field that cannot be updated.")
	badQuote     = invalid("bad-quote", "The quoted message is not there, or has been updated since.")
	othersKey    = invalid("others-key", "The request ID has been used by another caller.")
)

func refusal(name string, class fake.Class, status int, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: code, Text: text}
}

func denied(name, text string) *fake.Refusal {
	return refusal(name, fake.Permission, http.StatusForbidden, "PERMISSION_DENIED", text)
}

func notFound(name, text string) *fake.Refusal {
	return refusal(name, fake.NotFound, http.StatusNotFound, "NOT_FOUND", text)
}

func invalid(name, text string) *fake.Refusal {
	return refusal(name, fake.InvalidPayload, http.StatusBadRequest, "INVALID_ARGUMENT", text)
}

func roleOf(name, value string) fake.FieldRole {
	switch {
	case name == "messageId":
		return fake.HiddenField
	case name == "alt", name == "prettyPrint", name == "assertion", value == "[]":
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
