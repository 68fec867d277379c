package adapters_test

import (
	"context"
	"net/http"

	"github.com/conform/conform/adapters/feishu/feishuadapter"
	"github.com/conform/conform/lifecycle"
)

func feishu(c *http.Client) lifecycle.Channel { return feishuadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: feishu, webhook: onRequest, quick: "stream/short/direct/c",
	text: exactly, because: "the same key", media: exactly, inbound: exactly,
	parity: "exactly-once for text", conditions: 5,
	shows: []shown{
		{"A streaming card becomes the final, and no second message repeats it", "stream/short/direct/* stream/short/thread/clean"},
		{"A card whose stream has timed out gives way to one fresh final", "stream-timed-out/short/direct/*"},
		{"Text and cards go to a chat, and into a topic", "send/short/room/clean send/card/direct/clean send/short/thread/clean send/card/thread/clean"},
	},
	mutants: []mutant{
		{"live.no-orphan", "preview", variant{name: "sends the final again beside its streaming card", of: feishu, focus: "stream/short/direct/clean",
			finalizeStream: func(ctx context.Context, a *account, r lifecycle.StreamRequest) (parts, error) {
				return a.Send(ctx, lifecycle.SendRequest{Message: r.Message, Unit: r.Units[0], IdempotencyKey: r.IdempotencyKey})
			}}},

		{"routing.thread", "wrong thread", variant{name: "sends a card to the chat and not its topic", of: feishu, focus: "send/card/thread/clean",
			send: changingRequest(func(r *lifecycle.SendRequest) { r.Message.Target.ThreadID = "" })}},
	},
	bugs: []bug{
		{"B36", "Two bots in one process share a list of seen message ids, so the second drops a group message as a repeat",
			"https://github.com/openclaw/openclaw/pull/19225",
			"inbound.no-loss", "never passed on", variant{
				name: "drops repeats in groups across all its accounts", of: feishu, focus: "inbound-two-accounts/short/room/clean",
				inbound: func(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
					if _, seen := a.process.memory.LoadOrStore(event.Message.ID, true); seen && event.Message.Target.Kind != lifecycle.TargetDirect {
						return lifecycle.Duplicate, nil
					}
					return a.gateway.Inbound(ctx, event)
				}}},
	},
})
