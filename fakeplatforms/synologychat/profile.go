package synologychat

import (
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// Synology states no limit on text. Clients keep to safeLength, and longer posts are known to
	// pass, so only one far past it is refused.
	safeLength = 2000
	textLimit  = 10_000
	fileLimit  = 32 << 20
)

var profile = &fake.Profile{
	Name: "synology-chat", Title: "Synology Chat",
	NoRooms:   true,
	TextLimit: safeLength, TextOverflow: textLimit + 1, CaptionLimit: safeLength,
	Kinds:        map[fake.Kind]fake.Abilities{fake.Text: {}, fake.Media: {}},
	WaitUnstated: true,
	Inbound: fake.Inbound{
		Acknowledged: true, Deadline: 30 * time.Second, GivesUp: true, BotsUnheard: true, NoMentions: true, NoEdits: true,
	},
	Unauthorized: invalidToken,
	RateLimited:  refusal("too-fast", fake.RateLimit, "411", "create post too fast"),
	ServerError:  &fake.Refusal{Name: "server-error", Class: fake.Transient, Status: http.StatusInternalServerError, Code: "100"},
	RoleOf:       func(string, string) fake.FieldRole { return fake.PlainField },
	Refusals:     []*fake.Refusal{invalidToken, noSuchAPI},
}

var (
	invalidToken = refusal("invalid-token", fake.Auth, "404", "invalid token")
	noToken      = refusal("no-token", fake.Auth, "105", "")
	// noSuchAPI is also the answer while the Chat package is stopped.
	noSuchAPI    = refusal("no-such-api", fake.Transient, "102", "")
	noSuchMethod = refusal("no-such-method", fake.InvalidPayload, "103", "")
	noPayload    = refusal("no-payload", fake.InvalidPayload, "101", "")
	badPayload   = refusal("bad-payload", fake.InvalidPayload, "120", "")
	badFile      = refusal("bad-file", fake.InvalidPayload, "117", "")
	fileTooLarge = refusal("file-too-large", fake.InvalidPayload, "409", "")
	tooLong      = refusal("too-long", fake.InvalidPayload, "410", "msg too long")
	noTarget     = refusal("no-target", fake.InvalidPayload, "800", "no target")
)

// refusal has the status of a success, as all of Chat's own do.
func refusal(name string, class fake.Class, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: http.StatusOK, Code: code, Text: text}
}
