package whatsapp

import (
	"net/http"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// The limits are in code points.
const (
	textLimit     = 4096
	captionLimit  = 1024
	headerLimit   = 60
	labelLimit    = 20
	callbackLimit = 512
	buttonsLimit  = 3
)

var profile = &fake.Profile{
	Name: "whatsapp", Title: "WhatsApp", Hosts: []string{"graph.facebook.com"},
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: captionLimit,
	Replies:             fake.NativeReplies,
	Kinds:               map[fake.Kind]fake.Abilities{fake.Text: {}, fake.Media: {}, fake.Voice: {}, fake.Card: {}},
	RateLimitPerAccount: true, WaitUnstated: true,
	Inbound: fake.Inbound{
		Acknowledged: true, Redelivers: true, Deadline: 20 * time.Second, Retries: []time.Duration{time.Second, time.Minute, time.Hour},
		Repeats: true, BotsUnheard: true, NoEdits: true, MentionsUnverified: true, Captions: true,
	},
	Unauthorized: badToken,
	RateLimited:  refusal("throughput", fake.RateLimit, http.StatusBadRequest, 130429, "Rate limit hit: Cloud API message throughput has been reached."),
	ServerError:  refusal("unknown-error", fake.Transient, http.StatusInternalServerError, 131000, "Something went wrong"),
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		badToken, refusal("no-permission", fake.Permission, http.StatusForbidden, 10, "Application does not have permission for this action"),
	},
}

var (
	badToken         = refusal("bad-token", fake.Auth, http.StatusUnauthorized, 190, "Invalid OAuth access token")
	unknownObject    = refusal("unknown-object", fake.NotFound, http.StatusBadRequest, 100, "Unsupported request: The object does not exist, or cannot be loaded.")
	unknownRecipient = refusal("unknown-recipient", fake.Permission, http.StatusBadRequest, 131030, "Recipient phone number not in allowed list")
)

func refusal(name string, class fake.Class, status, code int, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: strconv.Itoa(code), Text: text}
}

func invalid(details string) *fake.Refusal {
	return refusal("invalid-parameter", fake.InvalidPayload, http.StatusBadRequest, 100, "Invalid parameter: "+details)
}

func roleOf(name, value string) fake.FieldRole {
	switch {
	case name == "biz_opaque_callback_data":
		return fake.HiddenField
	case name == "recipient_type" && value == "individual", name == "type" && value == "text", name == "text/preview_url" && value == "false":
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
