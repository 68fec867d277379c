package slack

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Text is counted in code points, as it was sent.
const (
	textLimit       = 40_000
	updateLimit     = 4000
	markdownLimit   = 12_000
	attachmentLimit = 100
	// pageLimit is under what clients ask for, since a page may be short and not the last.
	pageLimit = 90
)

const streamLifetime = 5 * time.Minute

// refusal is an error as Slack gives nearly all of them: with HTTP 200.
func refusal(code string, class fake.Class) *fake.Refusal {
	return &fake.Refusal{Name: strings.ReplaceAll(code, "_", "-"), Class: class, Status: http.StatusOK, Code: code}
}

func invalid(code string) *fake.Refusal { return refusal(code, fake.InvalidPayload) }

// explained is an error with a line of detail in response_metadata.
func explained(code, detail string) *fake.Refusal {
	r := invalid(code)
	r.Text = detail
	return r
}

func missingField(name string) *fake.Refusal {
	return explained("invalid_arguments", "missing required field: "+name)
}

func ambiguous(code string) *fake.Refusal {
	r := refusal(code, fake.Transient)
	r.Ambiguous = true
	return r
}

var (
	notAuthed       = refusal("not_authed", fake.Auth)
	invalidAuth     = refusal("invalid_auth", fake.Auth)
	wrongTokenType  = refusal("not_allowed_token_type", fake.Auth)
	unknownMethod   = refusal("unknown_method", fake.NotFound)
	channelNotFound = refusal("channel_not_found", fake.NotFound)
	messageNotFound = refusal("message_not_found", fake.NotFound)
	threadNotFound  = refusal("thread_not_found", fake.NotFound)
	fileNotFound    = refusal("file_not_found", fake.NotFound)
	userNotFound    = refusal("user_not_found", fake.NotFound)
	cannotUpdate    = refusal("cant_update_message", fake.Permission)
	cannotDelete    = refusal("cant_delete_message", fake.Permission)
	notOwnStream    = refusal("message_not_owned_by_app", fake.Permission)
	notStreaming    = refusal("message_not_in_streaming_state", fake.Conflict)
	stillStreaming  = refusal("streaming_state_conflict", fake.Conflict)
	noText          = invalid("no_text")
	tooLong         = invalid("msg_too_long")
	blocksTooLong   = invalid("msg_blocks_too_long")

	noSuchPage  = &fake.Refusal{Name: "unknown-path", Class: fake.NotFound, Status: http.StatusNotFound}
	badTransfer = &fake.Refusal{Name: "bad-transfer", Class: fake.InvalidPayload, Status: http.StatusBadRequest}
)

var profile = &fake.Profile{
	Name: "slack", Title: "Slack",
	Hosts:     []string{"slack.com", "www.slack.com", "files.slack.com"},
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: 4000,
	Threads: true, Replies: fake.ThreadReplies,
	Kinds: map[fake.Kind]fake.Abilities{
		fake.Text:  {Findable: true, Deletable: true, Editable: true, Taggable: true},
		fake.Card:  {Findable: true, Deletable: true, Taggable: true},
		fake.Media: {},
	},
	Inbound: fake.Inbound{
		Acknowledged: true, Redelivers: true, Repeats: true, Captions: true, DatedProof: true, DateRequired: true,
		Deadline: 3 * time.Second, Retries: []time.Duration{0, time.Minute, 5 * time.Minute}, GivesUp: true,
	},
	Streams:      fake.Streams{Lifetime: streamLifetime, ThreadsOnly: true},
	Unauthorized: invalidAuth,
	RateLimited:  &fake.Refusal{Name: "rate-limited", Class: fake.RateLimit, Status: http.StatusTooManyRequests, Code: "ratelimited"},
	ServerError:  &fake.Refusal{Name: "server-error", Class: fake.Transient, Status: http.StatusInternalServerError},
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		invalidAuth,
		refusal("token_revoked", fake.Auth),
		refusal("missing_scope", fake.Permission),
		refusal("not_in_channel", fake.Permission),
		channelNotFound,
		refusal("service_unavailable", fake.Transient),
		ambiguous("internal_error"),
		ambiguous("fatal_error"),
		{Name: "blocks", Class: fake.InvalidPayload, Status: http.StatusOK, Code: "invalid_blocks", Form: fake.FormCard},
	},
}

// roleOf keeps the flags that mean something when they are off: markup, unfurling and emoji.
func roleOf(name, value string) fake.FieldRole {
	switch key, _, _ := strings.Cut(name, "/"); {
	case key == "metadata":
		return fake.HiddenField
	case name == "mrkdwn" && value == "true", value == "[]":
		return fake.IdleField
	case value == "false" && name != "mrkdwn" && !strings.HasPrefix(name, "unfurl_") && !strings.HasSuffix(name, "/emoji"):
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
