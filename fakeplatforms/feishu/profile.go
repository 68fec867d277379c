package feishu

import (
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Sizes are in bytes of the request.
const (
	textBytes, richBytes  = 150 << 10, 30 << 10
	imageBytes, fileBytes = 10 << 20, 30 << 20
	// textLimit leaves room for the JSON around a rich text.
	textLimit = 28_000

	keyLength      = 50
	keyWindow      = time.Hour
	editsLimit     = 20
	streamLifetime = 10 * time.Minute
)

var profile = &fake.Profile{
	Name: "feishu", Title: "Feishu",
	Hosts:     []string{"open.feishu.cn", "open.larksuite.com"},
	TextLimit: textLimit, TextOverflow: textBytes + 1, CaptionLimit: textLimit,
	Threads: true, Replies: fake.NativeReplies,
	Kinds: map[fake.Kind]fake.Abilities{
		fake.Text: {Editable: true, Deletable: true}, fake.Card: {Deletable: true}, fake.Media: {Deletable: true}, fake.Voice: {Deletable: true},
	},
	IdempotencyKeys: true,
	Inbound: fake.Inbound{
		Acknowledged: true, Redelivers: true, Repeats: true, BotsUnheard: true, NoEdits: true, DatedProof: true,
		Deadline: 3 * time.Second, Retries: []time.Duration{15 * time.Second, 5 * time.Minute, time.Hour, 6 * time.Hour}, GivesUp: true,
	},
	Streams:      fake.Streams{Lifetime: streamLifetime},
	Unauthorized: badToken,
	RateLimited:  &fake.Refusal{Name: "rate-limited", Class: fake.RateLimit, Status: http.StatusTooManyRequests, Code: "99991400", Text: "request trigger frequency limit"},
	ServerError:  &fake.Refusal{Name: "server-error", Class: fake.Transient, Status: http.StatusInternalServerError, Code: "2200", Text: "Internal Error"},
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		badToken, notInChat,
		refusal("unavailable-to-user", fake.Permission, "230013", "Bot has NO availability to this user."),
		{Name: "card", Class: fake.InvalidPayload, Status: badCard.Status, Code: badCard.Code, Text: badCard.Text, Form: fake.FormCard},
	},
}

var (
	unknownPath = &fake.Refusal{Name: "unknown-path", Class: fake.NotFound, Status: http.StatusNotFound, Text: "404 page not found"}

	badToken     = refusal("bad-token", fake.Auth, "99991663", "Invalid access token for authorization. Please make a request with token attached.")
	notInChat    = refusal("not-in-chat", fake.Permission, "230002", "The bot can not be outside the group.")
	notOwn       = refusal("not-own", fake.Permission, "230071", "The operator is not the sender of the message.")
	editsUsedUp  = refusal("edits-used-up", fake.Permission, "230072", "The message has reached the number of times it can be edited.")
	badRequest   = refusal("bad-request", fake.InvalidPayload, "230001", "Your request contains an invalid request parameter.")
	tooLong      = refusal("too-long", fake.InvalidPayload, "230025", "The length of the message content reaches its limit.")
	wrongType    = refusal("wrong-type", fake.InvalidPayload, "230054", "This operation is not supported for this message type.")
	wrongFile    = refusal("wrong-file", fake.InvalidPayload, "230055", "The type of file upload does not match the type of message being sent.")
	badCard      = refusal("bad-card", fake.InvalidPayload, "230099", "Failed to create card content.")
	badUpload    = refusal("bad-upload", fake.InvalidPayload, "234001", "Invalid request param.")
	recalled     = refusal("recalled", fake.NotFound, "230011", "The message was withdrawn.")
	outOfOrder   = refusal("out-of-order", fake.Conflict, "300317", "sequence number compare failed")
	streamClosed = refusal("stream-closed", fake.NotFound, "300309", "streaming mode is closed")
	streamOver   = refusal("stream-timed-out", fake.NotFound, "200850", "card streaming timeout")
)

// refusal is an error as Feishu gives nearly all of them: with HTTP 400, whatever the cause.
func refusal(name string, class fake.Class, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: http.StatusBadRequest, Code: code, Text: text}
}

func roleOf(name, value string) fake.FieldRole {
	if name == "reply_in_thread" && value == "false" {
		return fake.IdleField
	}
	return fake.PlainField
}
