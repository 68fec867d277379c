package adapters_test

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/conform/conform/adapters/synology-chat/synologychatadapter"
	"github.com/conform/conform/lifecycle"
)

func synologyChat(c *http.Client) lifecycle.Channel {
	return synologychatadapter.Channel{HTTPClient: c}
}

var _ = register(reference{
	of: synologyChat, webhook: byDefault,
	text: atMost, because: "no idempotency key", media: atMost, inbound: atMost,
	parity: "at-most-once for text", conditions: 3,
	shows: []shown{
		{"A push with the bot's token is answered, and one without is not", "inbound/short/direct/clean inbound/short/direct/forged-*"},
		{"A refusal is read as one, though its status is 200", "send/short/direct/error-*"},
	},
	mutants: []mutant{
		{"delivery.no-loss", "reports success after a request that failed", variant{name: "takes every 200 for a success", of: synologyChat, focus: "send/short/direct/error-no-such-api",
			declare: func(c *lifecycle.Capabilities) { c.Delivery.ReceiptRequired = false },
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				sent, err := a.Send(ctx, r)
				if err != nil && lifecycle.FailureOf(err).Sent == lifecycle.SentNo {
					return parts{{}}, nil
				}
				return sent, err
			}}},

		{"delivery.no-loss", "a request that the platform refuses", variant{name: "does not encode the payload", of: synologyChat, focus: "send/plain-markup/direct/clean",
			wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
				return a.roundTrip(ctx, withBody(request, bytes.ReplaceAll(bodyOf(request), []byte("%5Cu0026"), []byte("&"))))
			}}},
	},
	bugs: []bug{
		{"B12", "A receipt holds an id that is made from the clock",
			"https://github.com/openclaw/openclaw/pull/110770",
			"receipt.real", "not that of any message", variant{
				name: "makes an id from the clock", of: synologyChat, focus: "send/short/direct/clean",
				send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
					sent, err := a.Send(ctx, r)
					for i := range sent {
						sent[i].PlatformMessageID = strconv.FormatInt(time.Now().UnixMilli(), 10)
					}
					return sent, err
				}}},
	},
})
