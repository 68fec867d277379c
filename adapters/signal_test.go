package adapters_test

import (
	"bytes"
	"net/http"

	"github.com/conform/conform/adapters/signal/signaladapter"
	"github.com/conform/conform/lifecycle"
)

func signal(c *http.Client) lifecycle.Channel { return signaladapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: signal, text: atMost, because: "no adapter can do better", media: atMost, inbound: atMost, origin: lifecycle.OriginRegistry,
	parity: "at-most-once for text, media, voice", conditions: 3,
	shows: []shown{
		{"A message is answered, in a direct chat or a group, and a reply names the author whom it quotes", "inbound/short/direct/clean inbound/short/room/clean send/short/reply/clean"},
		{"An error that comes with status 200 is not taken for success", "send/short/direct/error-* send/short/direct/5xx-*"},
	},
	mutants: []mutant{
		{"inbound.normalized", "target", variant{name: "answers a group's message to its author", of: signal, focus: "inbound/short/room/clean",
			inbound: changingEvent(func(e *lifecycle.Event) {
				e.Message.Target = lifecycle.Target{Kind: lifecycle.TargetDirect, ID: e.Message.Sender.ID}
			})}},

		{"routing.reply", "does not answer", variant{name: "quotes with the wrong author", of: signal, focus: "send/short/reply/clean",
			send: changingRequest(func(r *lifecycle.SendRequest) { r.Message.Sender = &lifecycle.Sender{ID: "+15550000000"} })}},

		{"delivery.no-loss", "", variant{name: "takes any timestamp for success", of: signal, focus: "send/short/direct/error-untrusted",
			wire: changingAnswer("rpc", func(body []byte) []byte {
				if bytes.Contains(body, []byte(`"timestamp"`)) && bytes.Contains(body, []byte(`"error"`)) {
					return []byte(`{"result":{"timestamp":1}}`)
				}
				return body
			})}},
	},
})
