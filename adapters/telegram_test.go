package adapters_test

import (
	"net/http"

	"github.com/conform/conform/adapters/telegram/telegramadapter"
	"github.com/conform/conform/lifecycle"
)

func telegram(c *http.Client) lifecycle.Channel { return telegramadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: telegram, webhook: onRequest,
	text: atMost, because: "no adapter can do better", media: atMost, inbound: exactly, origin: lifecycle.OriginRegistry,
	parity: "at-most-once for text, media, voice, card", conditions: 5,
	shows: []shown{
		{"An answer lands in its topic, and the offset stays behind an update that is not yet safe while later ones finish",
			"inbound/short/thread-reply/* burst/short/thread/slow-disk@inbound*"},
		{"An update that was taken and not yet answered is answered after a restart",
			"inbound/founding-failure inbound/short/direct/crash-after-record-event inbound/short/direct/crash-after-dispatch"},
		{"A preview that has grown old gives way to a new message, and is then deleted",
			"live-stale/short/direct/*"},
		{"A reply that quotes is sent whole, with no preview",
			"live/short/quote/clean"},
		{"When markup is refused, every payload of a silent message still arrives, silent and under one intent",
			"send/several-markdown/silent/error-markup@*"},
		{"A refused voice note arrives as a file, with its caption, topic, reply target and silence",
			"send/voice/silent-thread-reply/error-voice@post.u0.a1"},
		{"Nothing is sent until a 429's wait is over, be it an hour",
			"send/short/direct/rate-limit@post.u0.a1*"},
	},
})
