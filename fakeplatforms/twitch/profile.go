package twitch

import (
	"net/http"

	fake "github.com/conform/conform/fakeplatforms"
)

// textLimit is in code points.
const textLimit = 500

// dropped is a message that Twitch turns down: with a NOTICE on IRC, and with a 200 on Helix.
func dropped(name string, class fake.Class, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: http.StatusOK, Code: code, Text: text}
}

func helixError(name string, class fake.Class, status int, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Text: text}
}

var (
	suspended = dropped("suspended", fake.NotFound, "msg_channel_suspended", "This channel does not exist or has been suspended.")

	unauthorized = helixError("unauthorized", fake.Auth, http.StatusUnauthorized, "invalid access token")
	wrongClient  = helixError("wrong-client", fake.Auth, http.StatusUnauthorized, "Client ID and OAuth token do not match")
	wrongSender  = helixError("wrong-sender", fake.Auth, http.StatusUnauthorized, "The sender_id must match the user ID in the access token")
	badRequest   = helixError("bad-request", fake.InvalidPayload, http.StatusBadRequest, "A required parameter is missing or not valid")
	tooLarge     = helixError("too-large", fake.InvalidPayload, http.StatusUnprocessableEntity, "The message is too large")
	noSuchPath   = helixError("no-such-path", fake.NotFound, http.StatusNotFound, "")
)

var profile = &fake.Profile{
	Name: "twitch", Title: "Twitch", Wire: fake.UnansweredLines, NoDirect: true,
	Hosts:     []string{"irc-ws.chat.twitch.tv", "api.twitch.tv", "id.twitch.tv", "eventsub.wss.twitch.tv"},
	TextLimit: textLimit, TextOverflow: textLimit + 1, OneLine: true,
	Replies:      fake.NativeReplies,
	Kinds:        map[fake.Kind]fake.Abilities{fake.Text: {}},
	Inbound:      fake.Inbound{NoEdits: true, BotsUnmarked: true, BareMentions: true},
	WaitUnstated: true,
	Unauthorized: unauthorized,
	RateLimited:  dropped("too-quick", fake.RateLimit, "msg_ratelimit", "Your message was not sent because you are sending messages too quickly."),
	Refusals: []*fake.Refusal{
		dropped("banned", fake.Permission, "msg_banned", "You are permanently banned from talking in this channel."),
		dropped("slow-mode", fake.RateLimit, "msg_slowmode",
			"This room is in slow mode and you are sending messages too quickly. You will be able to talk again in 4 seconds."),
		suspended,
	},
	RoleOf: func(string, string) fake.FieldRole { return fake.PlainField },
}
