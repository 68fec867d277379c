package adapters_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// bug is a variant that does what a public report describes.
type bug struct {
	// story says what went wrong, for docs/bugs.md, and source is the address of the report.
	id, story, source string
	// rule catches it, and cause is part of the likely cause that the report then gives.
	rule, cause string
	variant
}

func bugs() []bug {
	all := slices.Concat(deliveryBugs, contentBugs, receivingBugs, engineBugs)
	for _, r := range references() {
		all = append(all, r.bugs...)
	}
	slices.SortStableFunc(all, func(a, b bug) int { return strings.Compare(a.id, b.id) })
	return all
}

func (b bug) where() string {
	if b.layers.Store != nil || b.layers.Adapter != nil || b.layers.Config != nil {
		return "engine"
	}
	return "adapter"
}

var _ = Describe("a real bug", func() {
	for _, b := range bugs() {
		Context("on "+b.of.title(), Label(b.of.platform()), func() {
			itRuns(b.id+" is caught by "+b.rule+": the "+b.where()+" "+b.name, b.focus, b.certify, func(report *reports.Report) {
				expectFinding(report.Failures, b.rule, b.cause)
				Expect(report.Verdict).To(Equal(reports.Broken))
			})
		})
	}
})

var _ = Describe("the founding failure", func() {
	itRuns("is the first that an early offset on Telegram meets", scenarios.FoundingFailure, earlyOffset.certify, func(report *reports.Report) {
		Expect(report.Failures).NotTo(BeEmpty())
		first := report.Failures[0]
		Expect(first).To(And(HaveField("Case", scenarios.FoundingFailure), HaveField("Rule", "inbound.no-loss")))
		Expect(first.Message).To(ContainSubstring("never answered"))

		var timeline []string
		for _, event := range first.Timeline {
			timeline = append(timeline, event.Actor+" "+event.Text)
		}
		Expect(len(timeline)).To(BeNumerically("<=", 20))
		Expect(strings.Join(timeline, "\n")).To(MatchRegexp(`(?s)human writes.*platform takes the ack.*harness kills the process.*engine restarts`))
		Expect(timeline).NotTo(ContainElement(ContainSubstring("posts")))
	})
})
