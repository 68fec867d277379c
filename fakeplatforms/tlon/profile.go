package tlon

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// sizeLimit is in bytes of Urbit's own encoding. The fake counts the text alone, which is less.
	sizeLimit   = 256_000
	channelLife = 12 * time.Hour
	heartbeat   = 20 * time.Second
)

var anyPost = fake.Abilities{Deletable: true, Findable: true}

var profile = &fake.Profile{
	Name: "tlon", Title: "Tlon",
	TextLimit: sizeLimit / 2, TextOverflow: sizeLimit + 1, CaptionLimit: sizeLimit / 2,
	Threads: true, Replies: fake.ThreadReplies,
	Kinds:        map[fake.Kind]fake.Abilities{fake.Text: anyPost, fake.Media: anyPost},
	Inbound:      fake.Inbound{Redelivers: true, BotsUnmarked: true},
	Unauthorized: forbidden,
	RoleOf:       roleOf,
	Refusals:     []*fake.Refusal{forbidden, badMarkup},
}

var (
	forbidden      = &fake.Refusal{Name: "forbidden", Class: fake.Auth, Status: http.StatusForbidden, Text: "Forbidden"}
	wrongCode      = &fake.Refusal{Name: "wrong-code", Class: fake.Auth, Status: http.StatusBadRequest, Text: "Key is incorrect"}
	badActions     = &fake.Refusal{Name: "bad-actions", Class: fake.InvalidPayload, Status: http.StatusBadRequest, Text: "invalid channel json"}
	unknownChannel = &fake.Refusal{Name: "unknown-channel", Class: fake.Transient, Status: http.StatusNotFound, Text: "Not Found"}
	unknownPath    = &fake.Refusal{Name: "unknown-path", Class: fake.NotFound, Status: http.StatusNotFound, Text: "no scry result"}

	badShape  = nack("bad-shape", fake.InvalidPayload, 0, "gall: poke cast fail")
	badMarkup = nack("markup", fake.InvalidPayload, fake.FormMarkup, "gall: poke cast fail")
	tooLarge  = nack("too-large", fake.InvalidPayload, 0, "the message is over the size limit")
	notJoined = nack("not-joined", fake.NotFound, 0, "the ship is in no such chat")
)

// nack is a poke's failure, which comes on the event stream after the PUT has succeeded.
func nack(name string, class fake.Class, form fake.Form, trace string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: http.StatusNoContent, Text: trace, Form: form}
}

func roleOf(name, value string) fake.FieldRole {
	switch {
	case value == "null" || name == "0/id":
		return fake.IdleField
	case strings.HasSuffix(name, "/sent") || strings.HasSuffix(name, "/diff/id") || strings.HasSuffix(name, "/delta/reply/id"):
		return fake.IdleField
	default:
		return fake.PlainField
	}
}
