package signal

import (
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// bodyLimit is the most bytes in a message's body. The daemon refuses no length: it sends a
// longer text as an attachment, which Signal's apps show in the body's place.
const bodyLimit = 2000

// The codes of signal-cli's errors.
const (
	userError      = -1
	untrustedKey   = -4
	rateLimitError = -5
	invalidRequest = -32600
	invalidParams  = -32602
	internalError  = -32603
	parseError     = -32700
)

var withFile = fake.Abilities{Silent: true, Deletable: true}

var profile = &fake.Profile{
	Name: "signal", Title: "Signal",
	TextLimit: bodyLimit, TextOverflow: 4 * bodyLimit, CaptionLimit: bodyLimit,
	Replies: fake.NativeReplies,
	Kinds: map[fake.Kind]fake.Abilities{
		fake.Text: {Silent: true, Editable: true, Deletable: true}, fake.Media: withFile, fake.Voice: withFile,
	},
	Inbound:      fake.Inbound{BotsUnmarked: true},
	Unauthorized: unknownAccount, RateLimited: rateLimited, ServerError: networkFailure,
	RoleOf:   roleOf,
	Refusals: []*fake.Refusal{unknownAccount, untrusted, unregistered},
}

var (
	networkFailure = sendFailure("network-failure", fake.Transient, userError, "NETWORK_FAILURE", "")
	unregistered   = sendFailure("unregistered", fake.NotFound, userError, "UNREGISTERED_FAILURE", "")
	untrusted      = sendFailure("untrusted-identity", fake.Permission, untrustedKey, "IDENTITY_FAILURE", " due to untrusted identities")
	rateLimited    = sendFailure("rate-limited", fake.RateLimit, rateLimitError, "RATE_LIMIT_FAILURE", " due to rate limiting")

	unknownAccount = rpcError("unknown-account", fake.Auth, invalidParams, "Specified account does not exist")
	badJSON        = rpcError("bad-json", fake.InvalidPayload, parseError, "Unexpected character")
	noMethod       = rpcError("no-method", fake.InvalidPayload, invalidRequest, "method field must be set")
	noRecipient    = invalid("no-recipient", "No recipients given")
	noQuoteAuthor  = invalid("no-quote-author", "Quote author parameter is missing")
	emptyMessage   = invalid("empty-message", "Sending empty message is not allowed, either a message, attachment or sticker must be given.")
)

// rpcError has the JSON-RPC code as its Status.
func rpcError(name string, class fake.Class, code int, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: code, Text: text}
}

func invalid(name, text string) *fake.Refusal {
	return rpcError(name, fake.InvalidPayload, userError, text)
}

// sendFailure has the type of the recipient's result as its Code.
func sendFailure(name string, class fake.Class, code int, result, reason string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: code, Code: result, Text: "Failed to send message" + reason}
}

func roleOf(name, value string) fake.FieldRole {
	if name == "id" || value == "false" || value == "[]" || strings.HasPrefix(name, "params/attachment") {
		return fake.IdleField
	}
	return fake.PlainField
}
