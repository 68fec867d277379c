package adapters_test

import (
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/tlon/tlonadapter"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func tlon(c *http.Client) lifecycle.Channel { return tlonadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: tlon, text: exactly, because: "reconciliation", inbound: exactly, origin: lifecycle.OriginRegistry,
	parity: "exactly-once for text", conditions: 5,
	shows: []shown{
		{"A receipt has the id that the channel's host made, in a thread too", "send/short/room/clean send/long-text/thread/clean"},
		{"A poke that fails after its PUT has succeeded is noticed", "send/markdown/direct/error-markup@*"},
		{"What is written while the bot is down waits on its Eyre channel", "inbound/short/direct/busy-crash*"},
	},
	mutants: []mutant{
		{"receipt.real", "not that of any message", variant{name: "makes up a post's id from its ship and the time", of: tlon, focus: "send/short/room/clean",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				_, err := a.Send(ctx, r)
				return parts{{PlatformMessageID: a.settings.Connection["ship"] + "/1700000000000"}}, err
			}}},

		{"delivery.no-loss", "", variant{name: "does not heed the answer to its poke", of: tlon, focus: "send/markdown/direct/error-markup",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				if sent, err := a.Send(ctx, r); err == nil || lifecycle.FailureOf(err).Kind != lifecycle.KindInvalidPayload {
					return sent, err
				}
				return parts{{}}, nil
			}}},
	},
})

var _ = Describe("the Tlon adapter", Label("tlon"), func() {
	for _, extra := range []struct{ does, config, focus, condition string }{
		{"names its model", `{"model":"small-1"}`, "parity/send/short/direct/clean", "rendering"},
		{"follows the threads that it writes in", `{"followThreads":true}`, "parity/heard/short/thread", "local-effects"},
	} {
		sound := variant{of: tlon, config: extra.config}
		itRuns(extra.does+" on both paths", extra.focus, sound.parity, func(report *reports.Report) {
			expectNoDifference(report)
			Expect(report.Stats.Cases).To(BeNumerically(">", 0))
		})

		sound.open = configuringOnlyDeliver
		itRuns("is not safe to switch if it "+extra.does+" only on the direct path", extra.focus, sound.parity, func(report *reports.Report) {
			Expect(conditionsThatAre(reports.Unmet, report)).To(ContainElement(HaveField("ID", extra.condition)))
		})
	}
})

// configuringOnlyDeliver has a second adapter, with no config, render and send on the durable path.
func configuringOnlyDeliver(ctx context.Context, a *account, open func() error) error {
	bare := a.settings
	bare.Config, bare.Receive = nil, false
	durable, err := tlon(nil).Open(ctx, bare)
	if err == nil {
		err = open()
	}
	a.Adapter = twoPaths{a.Adapter, durable}
	return err
}

type twoPaths struct {
	lifecycle.Adapter
	durable lifecycle.Adapter
}

func (t twoPaths) Render(ctx context.Context, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return t.durable.Render(ctx, r)
}

func (t twoPaths) Send(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
	return t.durable.Send(ctx, r)
}
