package zalopersonal

import (
	"net/http"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// textLimit is where clients cut. The server's own is not known, so no text is refused.
	textLimit = 2000
	// A photo is always one chunk.
	photoMegabytes = 25
)

var profile = &fake.Profile{
	Name: "zalo-personal", Title: "Zalo Personal", Hosts: []string{"wpa.chat.zalo.me"},
	Seam:      "Zalo's own wire is closed: this holds for Zalo as the library zca-js sees it, and not for Zalo's servers",
	TextLimit: textLimit, CaptionLimit: textLimit,
	// A quote repeats the whole message, so its id is not enough to answer it.
	Replies:      fake.NoReplies,
	Kinds:        map[fake.Kind]fake.Abilities{fake.Text: {}, fake.Media: {}},
	WaitUnstated: true,
	Inbound:      fake.Inbound{NoEdits: true, BotsUnmarked: true},
	Unauthorized: deadSession,
	RateLimited:  refusal("too-many-requests", fake.RateLimit, "221", "Vượt quá số request cho phép"),
	ServerError:  &fake.Refusal{Name: "server-error", Class: fake.Transient, Status: http.StatusInternalServerError, Text: "500 Internal Server Error"},
	RoleOf:       roleOf,
	Refusals:     []*fake.Refusal{deadSession, refusal("blocked", fake.Permission, "123", "Không thể nhận tin nhắn từ bạn.")},
}

var (
	deadSession  = refusal("dead-session", fake.Auth, "600", "zpw_sek bị thiếu hoặc không đúng")
	badParameter = refusal("bad-parameter", fake.InvalidPayload, "114", "Tham số không hợp lệ")
	unknownPath  = &fake.Refusal{Name: "unknown-path", Class: fake.NotFound, Status: http.StatusNotFound, Text: "404 Not Found"}
)

func refusal(name string, class fake.Class, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: http.StatusOK, Code: code, Text: text}
}

func roleOf(name, value string) fake.FieldRole {
	switch name {
	case "clientId", "imei", "params", "zcid", "zcid_ext", "signkey":
		// These are a clock, the device, or made from both.
		return fake.IdleField
	case "ttl", "visibility", "nretry":
		if value == "0" {
			return fake.IdleField
		}
	}
	return fake.PlainField
}
