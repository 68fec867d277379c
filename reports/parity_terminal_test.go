package reports_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/reports"
)

func twinsAlike() *reports.Report {
	report := certified()
	report.Parity = &reports.Parity{
		Left: "direct path", Right: "durable path", Safe: true, Answer: "Safe to switch durability on: exactly-once for text; at-most-once for media.",
		Conditions: []reports.Condition{
			{ID: "rendering", Promise: "The durable path renders and transports as the direct path does.", State: reports.Met, Evidence: "Compared in 192 cases."},
			{ID: "prepared", Promise: "A prepared dispatcher uses the send context.", State: reports.NotApplicable, Evidence: "No prepared dispatcher is declared."},
		},
	}
	return report
}

func twinsPartlySeen() *reports.Report {
	report := twinsAlike()
	report.Parity.Safe, report.Parity.Answer = false, "No difference was found, but rendering could not be measured."
	report.Parity.Conditions[0].State, report.Parity.Conditions[0].Evidence = reports.NotMeasured, "No case that ran could show it."
	return report
}

func twinsUnlike() *reports.Report {
	report := twinsAlike()
	report.Verdict, report.Parity.Safe, report.Parity.Answer = reports.Broken, false, "Not safe to switch durability on: the condition rendering is not met."
	report.Summary.Passed, report.Summary.Failed = report.Summary.Passed-9, 9
	report.Parity.Conditions[0].State = reports.Unmet
	report.Parity.Conditions[0].Differences = []reports.Difference{{
		Case: "parity/send/short/direct/clean", Count: 9, What: "What humans see differs: text.",
		Left:  []string{"message", "  text: Your order has shipped, and should be with you soon. (signed)", "  quote: " + strings.Repeat("包裹", 15)},
		Right: []string{"message", "  text: Your order has shipped, and should be with you soon."},
		Fix:   "Share one renderer.", Replay: "conform parity . --case parity/send/short/direct/clean",
	}}
	return report
}

var _ = Describe("The parity report", func() {
	DescribeTable("reads the same with and without colour, in 100 columns, for",
		func(golden string, report *reports.Report) {
			text := render(reports.WriteParity, report, false)
			expectGolden(golden, text)
			Expect(sgr.ReplaceAllString(render(reports.WriteParity, report, true), "")).To(Equal(text))
			Expect(text).NotTo(MatchRegexp(`(?m).{101}| $`))
		},
		Entry("a safe switch", "parity-safe.txt", twinsAlike()),
		Entry("a condition that was not measured", "parity-unmeasured.txt", twinsPartlySeen()),
		Entry("a difference", "parity-different.txt", twinsUnlike()),
	)

	It("lets nothing from an adapter move the cursor or forge a line", func() {
		const hostile = "\x1b[2J\r\nSAFE"
		report := twinsUnlike()
		d := &report.Parity.Conditions[0].Differences[0]
		report.Parity.Left, report.Parity.Answer, d.What, d.Left[0], d.Right[0] = hostile, hostile, hostile, hostile, hostile
		text := render(reports.WriteParity, report, false)
		Expect(strings.Count(text, `\x1b[2J\r\nSAFE`)).To(Equal(5))
		Expect(text).NotTo(MatchRegexp(`(?m)[\x1b\r]|^SAFE`))
	})
})
