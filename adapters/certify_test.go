package adapters_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func expectCertified(report *reports.Report, guarantee reports.Guarantee) {
	GinkgoHelper()
	Expect(report.Failures).To(BeEmpty())
	Expect(report.Undecided).To(BeEmpty())
	Expect(report.Warnings).To(BeEmpty())
	for _, c := range report.Cases {
		if c.Status == reports.Passed {
			Expect(c.Reason).To(BeEmpty(), c.ID)
		}
	}
	Expect(report.Verdict).To(Equal(reports.Certified))
	Expect(report.Certificate.Guarantee).To(Equal(guarantee))
}

var _ = DescribeTable("a reference adapter, built and really killed",
	func(ctx context.Context, folder string, text reports.Guarantee, because string, media reports.Guarantee) {
		adapter, err := launcher.Prepare(ctx, folder, launcher.Options{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(adapter.Close)
		report, err := conformance.Run(ctx, adapter, conformance.Options{})
		Expect(err).NotTo(HaveOccurred())

		expectCertified(report, text)
		Expect(report.Certificate.Kinds[0].Reason).To(ContainSubstring(because))
		Expect(report.Certificate.Kinds[1]).To(And(HaveField("Kind", "media"), HaveField("Guarantee", media)))
		Expect(report.Certificate.Capabilities).To(HaveEach(HaveField("State", BeElementOf(reports.StateProven, reports.StateNotDeclared))))
		Expect(report.Stats.Crashes).To(BeNumerically(">=", 500))
		Expect(report.Stats.Kills).To(BeNumerically(">", 0))
	},
	Entry("is exactly-once on Matrix", "matrix", reports.ExactlyOnce, "the same key", reports.ExactlyOnce),
	Entry("is exactly-once for text on Slack", "slack", reports.ExactlyOnce, "reconciliation", reports.AtMostOnce),
	Entry("is at-most-once on Telegram", "telegram", reports.AtMostOnce, "no adapter can do better", reports.AtMostOnce),
)

var _ = Describe("a correct adapter that is built differently", func() {
	inOneCall := func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
		return sendEach(ctx, a.Send, r)
	}
	var runs batch
	for _, correct := range []struct {
		variant
		guarantee reports.Guarantee
	}{
		{variant{name: "chunks inside send", of: matrix, render: renderAsOne, send: inOneCall}, reports.ExactlyOnce},
		{variant{
			name: "prefers a duplicate to a parked message", of: telegram, render: renderAsOne, send: inOneCall,
			declare: func(c *lifecycle.Capabilities) { c.Delivery.ReplayUnknown = true },
		}, reports.AtLeastOnce},
	} {
		run := runs.add(correct.variant)
		It("is certified when it "+correct.name, func() {
			report, err := run()
			Expect(err).NotTo(HaveOccurred())
			expectCertified(report, correct.guarantee)
		})
	}
})
