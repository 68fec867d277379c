package reports_test

import (
	"io"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/reports"
)

type writer func(io.Writer, *reports.Report, bool) error

func render(write writer, report *reports.Report, color bool) string {
	GinkgoHelper()
	var out strings.Builder
	Expect(write(&out, report, color)).To(Succeed())
	return out.String()
}

var sgr = regexp.MustCompile(`\x1b\[[\d;]+m`)

var _ = Describe("The terminal report", func() {
	DescribeTable("reads the same with and without colour, in 100 columns, for",
		func(golden string, write writer, report *reports.Report) {
			text := render(write, report, false)
			expectGolden(golden, text)
			Expect(sgr.ReplaceAllString(render(write, report, true), "")).To(Equal(text))
			Expect(text).NotTo(MatchRegexp(`(?m).{101}| $`))
		},
		Entry("a certified run", "certified.txt", reports.WriteTerminal, certified()),
		Entry("a partial run", "partial.txt", reports.WriteTerminal, partial()),
		Entry("a broken rule", "broken.txt", reports.WriteTerminal, broken()),
		Entry("more failures than are shown in full", "many-failures.txt", reports.WriteTerminal, manyFailures()),
		Entry("an inconclusive case", "inconclusive.txt", reports.WriteTerminal, inconclusive()),
		Entry("a run of no case", "nothing-ran.txt", reports.WriteTerminal, nothingRan()),
		Entry("a run of skipped cases", "all-skipped.txt", reports.WriteTerminal, allSkipped()),
		Entry("known failures alone", "excused.txt", reports.WriteTerminal, excusedRun()),
		Entry("a regression from the baseline", "regressed.txt", reports.WriteTerminal, regressedRun()),
		Entry("a baseline that is out of date", "stale.txt", reports.WriteTerminal, staleRun()),
		Entry("an interrupted run", "interrupted.txt", reports.WriteTerminal, interrupted()),
		Entry("a replay that fails", "replay-failed.txt", reports.WriteReplay, failedReplay()),
		Entry("a replay that passes", "replay-passed.txt", reports.WriteReplay, passedReplay()),
		Entry("a replay that is skipped", "replay-skipped.txt", reports.WriteReplay, allSkipped()),
	)

	It("picks out labels and evidence in colour", func() {
		expectGolden("color.txt", strings.ReplaceAll(render(reports.WriteTerminal, broken(), true), "\x1b", "␛"))
	})

	It("keeps a long Replay command on one line", func() {
		report := broken()
		report.Failures[0].Replay = "conform replay" + strings.Repeat(" --flag", 30)
		Expect(render(reports.WriteTerminal, report, false)).To(ContainSubstring("  Replay: " + report.Failures[0].Replay + "\n"))
	})

	DescribeTable("lets nothing from an adapter move the cursor or forge a line in",
		func(write writer) {
			const hostile = "\x1b[2J\r\u009b\u202e\nCERTIFIED"
			report := failedReplay()
			f := &report.Failures[0]
			report.Certificate.Adapter, f.Message, f.Log[0], f.Timeline[0].Text = hostile, hostile, hostile, hostile
			text := render(write, report, false)
			Expect(text).To(ContainSubstring(`\x1b[2J\r\u009b\u202e\nCERTIFIED`))
			Expect(text).NotTo(MatchRegexp(`(?m)[\x1b\r\x{9b}\x{202e}]|^CERTIFIED`))
		},
		Entry("a run", reports.WriteTerminal),
		Entry("a replay", reports.WriteReplay),
	)
})

var _ = Describe("Printable", func() {
	It("keeps letters and line feeds, and spells out the rest", func() {
		Expect(reports.Printable("é👩‍💻\n\t\a\x00\xff")).To(Equal("é👩‍💻\n    \\a\\x00\ufffd"))
	})
})
