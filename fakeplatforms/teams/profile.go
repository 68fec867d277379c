package teams

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// A message holds about 100 KB. How Teams counts them is not certain, so the fake takes as
	// many characters, and promises only what would fit at two bytes each.
	sizeLimit      = 100 << 10
	safeLength     = 40_000
	streamLifetime = 2 * time.Minute
)

var anyMessage = fake.Abilities{Editable: true, Deletable: true}

var profile = &fake.Profile{
	Name: "teams", Title: "Microsoft Teams",
	Hosts:     []string{"smba.trafficmanager.net", "login.microsoftonline.com", "login.botframework.com"},
	TextLimit: safeLength, TextOverflow: sizeLimit + 1, CaptionLimit: safeLength,
	Threads: true, Replies: fake.NativeReplies,
	Kinds:      map[fake.Kind]fake.Abilities{fake.Text: anyMessage, fake.Media: {Deletable: true}, fake.Card: anyMessage},
	ImagesOnly: true,
	Streams:    fake.Streams{Lifetime: streamLifetime},
	Inbound: fake.Inbound{
		Acknowledged: true, Deadline: 15 * time.Second, Retries: []time.Duration{time.Second, 10 * time.Second}, GivesUp: true,
		Repeats: true, BotsUnheard: true, MentionsOnly: true, DatedProof: true, DateRequired: true,
	},
	Unauthorized: notRegistered,
	RateLimited:  refusal("throttled", fake.RateLimit, http.StatusTooManyRequests, "Throttled", "Too many requests."),
	ServerError:  refusal("service-error", fake.Transient, http.StatusInternalServerError, "ServiceError", "Unknown"),
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		notRegistered, chatNotFound,
		refusal("not-in-roster", fake.Permission, http.StatusForbidden, "BotNotInConversationRoster", "The bot is not part of the conversation roster."),
		refusal("precondition-failed", fake.Transient, http.StatusPreconditionFailed, "PreconditionFailed", "Precondition failed, please try again."),
	},
}

var (
	notRegistered = refusal("not-registered", fake.Auth, http.StatusUnauthorized, "BotNotRegistered", "No registration found for this bot.")
	invalidClient = refusal("invalid-client", fake.Auth, http.StatusUnauthorized, "invalid_client", "Invalid client secret provided.")
	badGrant      = refusal("bad-grant", fake.InvalidPayload, http.StatusBadRequest, "invalid_request", "The grant type or the scope is not valid.")

	unknownPath     = refusal("unknown-path", fake.NotFound, http.StatusNotFound, "NotFound", "No such resource.")
	chatNotFound    = refusal("chat-not-found", fake.NotFound, http.StatusNotFound, "ConversationNotFound", "Conversation not found.")
	messageNotFound = refusal("message-not-found", fake.NotFound, http.StatusNotFound, "ActivityNotFoundInConversation", "Message not found.")
	memberNotFound  = refusal("member-not-found", fake.NotFound, http.StatusNotFound, "MemberNotFoundInConversation", "Member not found.")
	notOwn          = refusal("not-own", fake.Permission, http.StatusForbidden, "NotEnoughPermissions", "A bot changes only its own messages.")
	tooBig          = refusal("too-big", fake.InvalidPayload, http.StatusRequestEntityTooLarge, "MessageSizeTooBig", "Message size too large.")
	badActivity     = badArgument("bad-activity", "The activity is not valid.")
	emptyActivity   = badArgument("empty-activity", "Activity must include non empty 'text' field or at least 1 attachment")
	splitEdit       = badArgument("split-edit", "Activity resulted into multiple skype activities")

	// Microsoft's SDK tells these apart by their text.
	noStreamHere  = streamRefusal("stream-not-allowed", fake.Permission, "Content stream is not allowed")
	streamExpired = streamRefusal("stream-timed-out", fake.Conflict, "Content stream finished due to exceeded streaming time.")
	streamEnded   = streamRefusal("stream-completed", fake.Conflict, "Content stream is not allowed on an already completed streamed message")
	outOfOrder    = refusal("out-of-order", fake.Conflict, http.StatusAccepted, "ContentStreamSequenceOrderPreConditionFailed", "The streaming activity is out of order.")
)

func refusal(name string, class fake.Class, status int, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: code, Text: text}
}

func badArgument(name, text string) *fake.Refusal {
	return refusal(name, fake.InvalidPayload, http.StatusBadRequest, "BadArgument", text)
}

func streamRefusal(name string, class fake.Class, text string) *fake.Refusal {
	return refusal(name, class, http.StatusForbidden, "ContentStreamNotAllowed", text)
}

func roleOf(name, value string) fake.FieldRole {
	switch top, _, _ := strings.Cut(name, "/"); {
	case value == "[]", name == "textFormat" && value == "markdown", top == "from", top == "conversation":
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
