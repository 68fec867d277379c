package adapters_test

import (
	"context"
	"crypto/rand"
	"maps"
	"strings"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

var earlyOffset = variant{
	name: "confirms an update with its next poll, whatever became of it", of: telegram, focus: scenarios.FoundingFailure, inbound: withoutWaiting,
}

var receivingBugs = []bug{
	{"B33", "The bot's id differs in case from that on its events, so it answers itself",
		"https://github.com/NousResearch/hermes-agent/pull/16374",
		"origin.self-echo", "isSelf is not set", variant{
			name: "knows its own id in another case than its events have", of: matrix, focus: "inbound/short/direct/clean",
			open: func(_ context.Context, a *account, open func() error) error {
				a.settings.Connection = maps.Clone(a.settings.Connection)
				a.settings.Connection["userId"] = strings.ToUpper(a.settings.Connection["userId"])
				return open()
			}}},

	{"B35", "The metadata of a message is not read from its event (reported of an SDK)",
		"https://github.com/slack-go/slack/issues/1343",
		"origin.round-trip", "not read back", variant{
			name: "reads no metadata from an event", of: slack, focus: "tagged/notice/room/clean",
			inbound: changingEvent(func(e *lifecycle.Event) { e.Message.Origin = nil })}},

	{"B37", "One mention comes as two events, each is known by its own id, and both are answered",
		"https://github.com/langchain-ai/open-swe/pull/1962",
		"inbound.once", "under two ids", variant{
			name: "knows a message by the id of its delivery", of: slack, focus: "mention/short/room/clean",
			inbound: changingEvent(func(e *lifecycle.Event) {
				if e.Message.ID = "Ev" + rand.Text(); isAppMention(e) {
					e.Class = lifecycle.ClassMessage
				}
			})}},

	{"B38", "The next poll confirms an update before it is safe, and a crash loses it",
		"https://github.com/openclaw/openclaw/pull/30802",
		"inbound.no-loss", "acknowledged before the engine has it", earlyOffset},

	{"B39", "An envelope is acknowledged before it is recorded, and a restart loses it",
		"https://github.com/gugu91/pinet/issues/976",
		"inbound.no-loss", "acknowledged before the engine has it", variant{
			name: "acknowledges an envelope as it arrives", of: slack, focus: "inbound/short/direct/slow-disk@inbound+crash", inbound: withoutWaiting}},

	{"B40", "The answer to a webhook waits for a handler that outlasts Telegram's patience",
		"https://github.com/vellum-ai/vellum-assistant/pull/827",
		"inbound.ack-order", "until the handler is done", variant{
			name: "answers a webhook only after the handler", of: telegram, config: byWebhook, focus: "slow-handler/",
			inbound: changingEvent(func(e *lifecycle.Event) { e.AckPolicy.Kind = lifecycle.AckAfterDurableSend })}},
}
