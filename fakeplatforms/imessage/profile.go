package imessage

import fake "github.com/conform/conform/fakeplatforms"

// textLimit is the fake's own, since neither imsg nor Apple states one.
const textLimit = 20_000

// rpcError has the JSON-RPC code as its Status, the generic message as its Code, and the reason as its Text.
func rpcError(name string, class fake.Class, code int, message, data string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: code, Code: message, Text: data}
}

func invalid(reason string) *fake.Refusal {
	return rpcError("invalid-params", fake.InvalidPayload, -32602, "Invalid params", reason)
}

func internal(name string, class fake.Class, reason string) *fake.Refusal {
	return rpcError(name, class, -32603, "Internal error", reason)
}

func unknownChat(id string) *fake.Refusal {
	return rpcError("unknown-chat", fake.NotFound, -32602, "Invalid params", "unknown chat_id "+id)
}

var (
	parseError     = rpcError("parse-error", fake.InvalidPayload, -32700, "Parse error", "invalid JSON")
	invalidRequest = rpcError("invalid-request", fake.InvalidPayload, -32600, "Invalid Request", "method is required")
	noDiskAccess   = internal("no-disk-access", fake.Permission, "authorization denied (code: 23): grant Full Disk Access to read chat.db")
	noSuchBuddy    = internal("no-such-recipient", fake.NotFound, "AppleScript failed: Messages got an error: Can't get that chat. (-1728)")
	noSuchFile     = internal("no-such-file", fake.InvalidPayload, "AppleScript failed: Attachment not found")
	tooLong        = invalid("text is too long")
)

var profile = &fake.Profile{
	Name: "imessage", Title: "iMessage", Wire: fake.AnsweredLines,
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: textLimit,
	Kinds:        map[fake.Kind]fake.Abilities{fake.Text: {}, fake.Media: {}},
	Inbound:      fake.Inbound{Redelivers: true, Reflects: true, NoMentions: true, NoEdits: true, BotsUnmarked: true},
	Unauthorized: noDiskAccess,
	ServerError:  internal("script-timed-out", fake.Transient, "AppleScript failed: Messages got an error: AppleEvent timed out. (-1712)"),
	Refusals:     []*fake.Refusal{noDiskAccess, unknownChat("42")},
	RoleOf:       roleOf,
}

func roleOf(name, value string) fake.FieldRole {
	if name == "id" || name == "params/file" || value == "auto" {
		return fake.IdleField
	}
	return fake.PlainField
}
