package adapters_test

import (
	"net/http"

	"github.com/conform/conform/adapters/twitch/twitchadapter"
	"github.com/conform/conform/lifecycle"
)

func twitch(c *http.Client) lifecycle.Channel { return twitchadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: twitch, text: atMost, because: "no adapter can do better", inbound: atMost, origin: lifecycle.OriginRegistry,
	parity: "at-most-once for text", conditions: 3,
	shows: []shown{
		{"A NOTICE of too many messages, or of slow mode, is a rate limit, and the message goes out later",
			"send/short/direct/rate-limit@post.u0.a1 send/short/direct/error-slow-mode@post.u0.a1"},
	},
	mutants: []mutant{
		{"failure.kind", "rate_limit is reported as permission", variant{
			name: "takes every NOTICE for a ban", of: twitch, focus: "send/short/direct/rate-limit",
			send: changingFailure(func(_ *account, failure *lifecycle.Failure) {
				if failure.Kind == lifecycle.KindRateLimit {
					failure.Kind = lifecycle.KindPermission
				}
			})}},
	},
})
