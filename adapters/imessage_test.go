package adapters_test

import (
	"context"
	"net/http"

	"github.com/conform/conform/adapters/imessage/imessageadapter"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

func imessage(c *http.Client) lifecycle.Channel { return imessageadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: imessage, text: atMost, because: "no adapter can do better", media: atMost, inbound: exactly, origin: lifecycle.OriginRegistry,
	parity: "at-most-once for text, media", conditions: 3,
	shows: []shown{
		{"A durable final fills the echo cache, so its reflection in the owner's own chat is not read as input, after a kill too",
			"inbound/short/own-chat/*"},
	},
	mutants: []mutant{
		{"origin.self-echo", "isSelf is not set", variant{
			name: "fills its echo cache only on the direct path", of: imessage, focus: "inbound/short/own-chat/clean", inbound: echoesFromMemory,
			deliver: func(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
				a.memory.Store(r.Message.Payloads[0].Text, nil)
				return a.Deliver(ctx, r)
			}}},
		{"origin.self-echo", "isSelf is not set", variant{
			name: "keeps its echo cache in memory", of: imessage, focus: "inbound/short/own-chat/crash-after-post", inbound: echoesFromMemory,
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				content, _ := units.Read(r.Unit)
				a.memory.Store(content.Text, nil)
				return a.Send(ctx, r)
			}}},
	},
})

// echoesFromMemory knows a reflection, which is the second row with a text, only if that text is in memory.
func echoesFromMemory(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	_, cached := a.memory.Load(event.Text())
	if _, second := a.process.memory.LoadOrStore(a.settings.ID+event.Text(), nil); second && !cached {
		event.Message.Sender = &lifecycle.Sender{ID: event.Message.Sender.ID}
	}
	return a.gateway.Inbound(ctx, event)
}
