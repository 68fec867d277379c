package adapters_test

import (
	"net/http"

	"github.com/conform/conform/adapters/matrix/matrixadapter"
	"github.com/conform/conform/lifecycle"
)

func matrix(c *http.Client) lifecycle.Channel { return matrixadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: matrix, alwaysWhole: true,
	text: exactly, because: "the same key", media: exactly, inbound: exactly, origin: lifecycle.OriginNative,
	parity: "exactly-once for text, media, voice", conditions: 5,
	shows: []shown{
		{"An edit turns the draft into the final",
			"live/short/direct/clean"},
		{"A final that the draft cannot hold is sent afresh, and the draft redacted",
			"live/image/direct/clean live/long-text/direct/clean live-late-reply/short/reply/clean"},
		{"A notice from a bot that the connection lists is dropped in a room",
			"echo-on/notice/room/clean cascade-on/notice/room/*"},
		{"An event that comes again is handled once, after a restart too",
			"redelivered/short/room/*"},
	},
})
