package adapters_test

import (
	"context"
	"encoding/json"
	"net/http"

	gonostr "github.com/nbd-wtf/go-nostr"

	"github.com/conform/conform/adapters/nostr/nostradapter"
	"github.com/conform/conform/lifecycle"
)

func nostr(c *http.Client) lifecycle.Channel { return nostradapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: nostr, text: exactly, because: "the same key", inbound: exactly,
	parity: "exactly-once for text", conditions: 3,
	shows: []shown{
		{"A message is encrypted both ways, and a receipt holds the event's id", "inbound/short/direct/clean send/long-text/direct/clean"},
		{"A send whose answer is lost is repeated as the same event", "send/short/direct/close-after@* send/short/direct/reset-after@*"},
		{"The direct path shows what the durable one does, so it can stay in use until the switch", "direct/short/direct/clean direct-repeat/short/direct/clean"},
	},
	mutants: []mutant{
		{"delivery.no-loss", "drops content", variant{name: "does not encrypt", of: nostr, focus: "send/short/direct/clean",
			send: signingAgain(func(e *gonostr.Event, _ int) { e.Content = "in the clear" })}},

		{"idempotency.stable-key", "changes from one attempt", variant{name: "dates each attempt anew", of: nostr, focus: "send/short/direct/close-after",
			send: signingAgain(func(e *gonostr.Event, attempt int) { e.CreatedAt += gonostr.Timestamp(attempt) })}},

		{"receipt.real", "not that of any message", variant{name: "gives its key in place of the event's id", of: nostr, focus: "send/short/direct/clean",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				_, err := a.Send(ctx, r)
				return parts{{PlatformMessageID: r.IdempotencyKey}}, err
			}}},
	},
})

func signingAgain(change func(event *gonostr.Event, attempt int)) hook[lifecycle.SendRequest, parts] {
	return func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
		var event gonostr.Event
		_ = json.Unmarshal(r.Unit.Payload, &event)
		change(&event, r.Attempt)
		if err := event.Sign(a.settings.Connection["privateKey"]); err != nil {
			return nil, err
		}
		r.Unit.Payload, _ = json.Marshal(event)
		return a.Send(ctx, r)
	}
}
