package adapters_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/conform/conform/adapters/teams/teamsadapter"
	"github.com/conform/conform/lifecycle"
)

func teams(c *http.Client) lifecycle.Channel { return teamsadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: teams, webhook: byDefault,
	text: atMost, because: "no idempotency key", media: atMost, inbound: exactly,
	parity: "at-most-once for text, media, card", conditions: 3,
	shows: []shown{
		{"A native stream ends as the final, also after it has timed out", "stream/short/direct/* stream-timed-out/short/direct/*"},
		{"Where Teams has no streams, a draft takes their place", "stream/short/room/clean stream/short/thread/clean"},
		{"An image and a card have true receipts", "send/image/direct/* send/card/direct/* send/card/reply/clean"},
	},
	mutants: []mutant{
		{"live.no-orphan", "never stopped", variant{name: "never ends its stream", of: teams, focus: "stream/short/direct/clean",
			finalizeStream: func(ctx context.Context, a *account, r lifecycle.StreamRequest) (parts, error) {
				var stream struct{ StreamID string }
				_, err := a.UpdateStream(ctx, r)
				_ = json.Unmarshal(r.State, &stream)
				return parts{{PlatformMessageID: stream.StreamID}}, err
			}}},

		{"delivery.no-duplicate", "send a unit again", variant{name: "sends text beside a card, and again for want of an id", of: teams, focus: "send/card/direct/clean",
			declare: func(c *lifecycle.Capabilities) { c.Delivery.ReplayUnknown = true },
			wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
				return a.roundTrip(ctx, withBody(request, bytes.Replace(bodyOf(request), []byte(`"attachments"`), []byte(`"text":"A card","attachments"`), 1)))
			}}},

		{"receipt.real", "not that of any message", variant{name: "gives an image's name as its id", of: teams, focus: "send/image/direct/clean",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				_, err := a.Send(ctx, r)
				return parts{{PlatformMessageID: "image.png"}}, err
			}}},
	},
})
