package adapters_test

import (
	"context"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func changingPayload(change func(*lifecycle.Payload)) hook[lifecycle.RenderRequest, lifecycle.Batch] {
	return changingPayloads(func(_ bool, payloads []lifecycle.Payload) []lifecycle.Payload {
		change(&payloads[0])
		return payloads
	})
}

var _ = Describe("an adapter that takes a harmless liberty", Label("liberties"), func() {
	for _, v := range []variant{
		{name: "shows a card's buttons in another order", of: telegram, focus: "send/card/direct/clean",
			render: changingPayload(func(p *lifecycle.Payload) {
				if p.Card != nil {
					p.Card = &lifecycle.Card{Title: p.Card.Title, Text: p.Card.Text, Buttons: slices.Clone(p.Card.Buttons)}
					slices.Reverse(p.Card.Buttons)
				}
			})},
		{name: "indents code with no-break spaces", of: telegram, focus: "send/markdown/direct/clean",
			render: changingPayload(func(p *lifecycle.Payload) {
				p.Text = strings.ReplaceAll(p.Text, "    refund", strings.Repeat("\u00a0", 4)+"refund")
			})},
		{name: "calls the chat its thread where there are none", of: line, focus: "send/short/direct/clean",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				sent, err := a.Send(ctx, r)
				for i := range sent {
					sent[i].ThreadID = r.Message.Target.ID
				}
				return sent, err
			}},
	} {
		itRuns("passes if it "+v.name, v.focus, v.certify, func(report *reports.Report) {
			expectCertified(report)
			Expect(report.Stats.Cases).To(BeNumerically(">", 0))
		})
	}
})
