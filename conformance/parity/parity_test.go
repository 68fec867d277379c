package parity_test

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/conformance/parity"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func compare(subject twoPaths, options parity.Options) *reports.Report {
	GinkgoHelper()
	report, err := parity.Run(context.Background(), subject, options)
	Expect(err).NotTo(HaveOccurred())
	return report
}

func condition(report *reports.Report, id string) reports.Condition {
	return report.Parity.Conditions[slices.IndexFunc(report.Parity.Conditions, func(c reports.Condition) bool { return c.ID == id })]
}

func appending(suffix func(direct bool, accounts int64) string) twoPaths {
	return twoPaths{text: func(_ context.Context, text string, direct bool, accounts int64) string {
		return text + suffix(direct, accounts)
	}}
}

var _ = Describe("Parity", func() {
	const simplest = "parity/send/short/direct/clean"
	short := parity.Options{Options: conformance.Options{Focus: regexp.MustCompile("^parity/send/short/")}}
	signing := appending(func(direct bool, _ int64) string { return map[bool]string{true: " (signed)"}[direct] })

	It("is safe for an adapter to which some conditions do not apply, with the guarantee that it has", func() {
		report := compare(twoPaths{}, parity.Options{})
		Expect(report.Parity.Answer).To(Equal("Safe to switch durability on: at-most-once for text."))
		for _, id := range []string{"prepared", "fallback", "one-intent"} {
			Expect(condition(report, id).State).To(Equal(reports.NotApplicable))
		}
		Expect(report.Stats.Crashes).To(BeNumerically(">", 0))
	})

	It("does not take a declared guarantee on trust", func() {
		report := compare(twoPaths{describe: func(d *lifecycle.Description) { d.Capabilities.Delivery.IdempotencyKey = true }}, parity.Options{})
		Expect(report.Certificate.Guarantee).To(Equal(reports.None))
		Expect(report.Verdict).To(Equal(reports.Broken))
		Expect(report.Parity.Safe).To(BeFalse())
	})

	It("passes what a bridge lets it measure, and does not call that safe", func() {
		bridged := twoPaths{describe: func(d *lifecycle.Description) {
			d.NotDriven = map[string]string{"receive": "it has no call for that", "cards": "nor for these"}
		}}
		report := compare(bridged, parity.Options{Options: conformance.Options{Bridged: true}})
		Expect(condition(report, "local-effects")).To(And(HaveField("State", reports.NotMeasured), HaveField("Evidence", ContainSubstring("it has no call for that"))))
		Expect(condition(report, "rendering").Evidence).To(HaveSuffix("Not tried: cards."))
		Expect(report.Parity.Answer).To(ContainSubstring("local-effects could not be measured"))
		Expect(report.Parity.Safe).To(BeFalse())
		Expect(report.Verdict).To(Equal(reports.Certified))
	})

	It("does not call a focused run safe, or a condition met that it did not reach", func() {
		report := compare(twoPaths{}, short)
		Expect(report.Parity.Safe).To(BeFalse())
		Expect(condition(report, "rendering").State).To(Equal(reports.Met))
		Expect(condition(report, "fallback").State).To(Equal(reports.NotMeasured))
	})

	It("shows a difference once, by its simplest case, which replays it", func() {
		Expect(condition(compare(signing, short), "rendering").Differences).To(ConsistOf(And(
			HaveField("Case", simplest), HaveField("Count", 2),
			HaveField("Left", ContainElement(HaveSuffix("(signed)"))), HaveField("Right", Not(ContainElement(HaveSuffix("(signed)")))),
		)))
		replay := compare(signing, parity.Options{Case: simplest})
		Expect(replay.Cases).To(ConsistOf(HaveField("Violations", ConsistOf(HaveField("Rule", "parity.rendering")))))
		Expect(replay.Parity.Replayed.Left).To(ContainElement(HaveSuffix("(signed)")))
	})

	It("drops a difference that does not show in a process of its own", func() {
		crowded := appending(func(direct bool, accounts int64) string { return map[bool]string{true: "!"}[direct && accounts > 1] })
		Expect(compare(crowded, short).Verdict).To(Equal(reports.Certified))
	})

	It("takes no time of day for a difference", func() {
		stamping := appending(func(bool, int64) string { return time.Now().Format(" 2006-01-02T15:04:05.000000000") })
		Expect(compare(stamping, short).Verdict).To(Equal(reports.Certified))
	})

	It("gives no verdict on text that is never the same twice", func() {
		report := compare(appending(func(bool, int64) string { return " " + rand.Text() }), short)
		Expect(report.Verdict).To(Equal(reports.NoVerdict))
		Expect(report.Undecided).To(ConsistOf(HaveField("Message", ContainSubstring("changes from run to run"))))
		Expect(condition(report, "rendering").State).To(Equal(reports.NotMeasured))
	})

	DescribeTable("stops at the first case if the adapter dies in it",
		func(onDirect bool, verdict reports.Verdict) {
			report := compare(appending(func(direct bool, _ int64) string {
				if direct == onDirect {
					panic("no renderer")
				}
				return ""
			}), parity.Options{})
			Expect(report.Cases).To(ConsistOf(HaveField("ID", simplest)))
			Expect(report.Verdict).To(Equal(verdict))
		},
		Entry("on the durable path, which is a difference", false, reports.Broken),
		Entry("on the direct path, which leaves nothing to compare with", true, reports.NoVerdict),
	)
})
