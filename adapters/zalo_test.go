package adapters_test

import (
	"context"
	"net/http"

	"github.com/conform/conform/adapters/zalo/zaloadapter"
	"github.com/conform/conform/lifecycle"
)

func zalo(c *http.Client) lifecycle.Channel { return zaloadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: zalo, webhook: onRequest, quick: "inbound/short/direct/c",
	text: atMost, because: "no idempotency key", media: atMost, inbound: atMost,
	parity: "at-most-once for text", conditions: 3,
	shows: []shown{
		{"The direct path stays, and sends what the durable path does", "direct/short/direct/* direct/long-text/direct/clean direct/remote-image/direct/clean"},
		{"An error that comes with HTTP 200 is no success", "send/short/direct/error-unauthorized-in-200@post.u0.a1"},
	},
	mutants: []mutant{
		{"content.whole", "text is cut", variant{name: "sends only the first chunk on its direct path", of: zalo, focus: "direct/long-text/direct/clean",
			deliver: func(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
				batch, err := a.Render(ctx, lifecycle.RenderRequest{Message: r.Message})
				if err != nil {
					return nil, err
				}
				return a.Send(ctx, lifecycle.SendRequest{Message: r.Message, Unit: batch.Units[0]})
			}}},

		{"inbound.no-loss", "acknowledged before", variant{name: "claims to acknowledge a poll only after the record", of: zalo, focus: "inbound/founding-failure",
			declare: func(c *lifecycle.Capabilities) {
				c.Receive.AckPolicy = lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}
			}}},
	},
})
