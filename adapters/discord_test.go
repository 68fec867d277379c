package adapters_test

import (
	"net/http"

	"github.com/conform/conform/adapters/discord/discordadapter"
	"github.com/conform/conform/lifecycle"
)

func discord(c *http.Client) lifecycle.Channel { return discordadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of:   discord,
	text: exactly, because: "the same key", media: exactly, inbound: exactly, origin: lifecycle.OriginRegistry,
	parity: "exactly-once for text, media, voice, card", conditions: 6,
	shows: []shown{
		{"A preview is deleted when the final is a file, an error or a reply of its own",
			"live/image/direct/clean live/notice/direct/clean live-late-reply/short/reply/clean"},
		{"A prepared dispatcher hands its final to the engine, so that too outlives a kill",
			"direct/short/direct/crash-*"},
		{"Two failing bots in one room do not set each other off, in any `allowBots` mode",
			"cascade-off/notice/room/clean cascade-mentions/notice/room/clean cascade-on/notice/room/*"},
	},
})
