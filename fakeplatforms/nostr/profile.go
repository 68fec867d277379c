package nostr

import (
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// These are strfry's defaults. Other relays differ.
const (
	eventLimit  = 65536
	storedLimit = 500
	mostAhead   = 15 * time.Minute
	mostBehind  = 3 * 365 * 24 * time.Hour
	pingEvery   = 55 * time.Second
)

// Base64 adds a third to a text, and an event has some 600 bytes beside it.
const (
	textOverflow = eventLimit * 3 / 4
	textLimit    = textOverflow - 1000
)

var profile = &fake.Profile{
	Name: "nostr", Title: "Nostr", Wire: fake.AnsweredLines, NoRooms: true,
	TextLimit: textLimit, TextOverflow: textOverflow,
	Replies:         fake.NativeReplies,
	Kinds:           map[fake.Kind]fake.Abilities{fake.Text: {Findable: true}},
	IdempotencyKeys: true, RateLimitPerAccount: true, WaitUnstated: true,
	Inbound:      fake.Inbound{Redelivers: true, Repeats: true, BotsUnheard: true, NoMentions: true, NoEdits: true, OneReader: true},
	Unauthorized: unknownRelay, RateLimited: rateLimited, ServerError: storeFailed,
	RoleOf:   func(string, string) fake.FieldRole { return fake.PlainField },
	Refusals: []*fake.Refusal{blocked, restricted},
}

var (
	unknownRelay = &fake.Refusal{Name: "unknown-relay", Class: fake.Auth, Text: "connect to the account's relayUrl"}

	rateLimited = refusal("rate-limited", fake.RateLimit, "rate-limited: slow down")
	storeFailed = refusal("store-failed", fake.Transient, "error: could not write to the database")
	blocked     = refusal("blocked", fake.Permission, "blocked: this key is banned")
	restricted  = refusal("restricted", fake.Permission, "restricted: this key may not write here")

	malformed    = refusal("malformed", fake.InvalidPayload, "invalid: malformed event")
	badID        = refusal("bad-id", fake.InvalidPayload, "invalid: bad event id")
	badSignature = refusal("bad-signature", fake.InvalidPayload, "invalid: bad signature")
	tooLarge     = refusal("too-large", fake.InvalidPayload, "invalid: event too large")
	tooLate      = refusal("too-late", fake.InvalidPayload, "invalid: created_at too late")
	tooEarly     = refusal("too-early", fake.InvalidPayload, "invalid: created_at too early")
	badFilter    = refusal("bad-filter", fake.InvalidPayload, "invalid: bad filter")
)

func refusal(name string, class fake.Class, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Text: text}
}
