package reports_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/reports"
)

var _ = Describe("Annotations", func() {
	It("gives each cause and each change once, errors first", func() {
		expectGolden("annotations.txt", written(reports.WriteAnnotations, regressedRun())+written(reports.WriteAnnotations, staleRun()))
	})

	DescribeTable("has an error just when the run did not pass, for", func(report *reports.Report) {
		Expect(strings.Contains(written(reports.WriteAnnotations, report), "::error ")).To(Equal(report.Verdict != reports.Certified))
	}, everyVerdict())

	It("keeps to the number and the size that GitHub shows, and keeps each Replay line", func() {
		report := broken()
		report.Failures[0].Log = slices.Repeat([]string{"a long log"}, 1000)
		report.Failures, report.Warnings = slices.Repeat(report.Failures, 30), nil
		lines := slices.Collect(strings.Lines(written(reports.WriteAnnotations, report)))
		Expect(lines).To(HaveLen(10))
		Expect(len(strings.ReplaceAll(lines[0], "%0A", "\n"))).To(BeNumerically("<", 4096))
		Expect(lines[0]).To(HaveSuffix(report.Failures[0].Replay + "\n"))
	})

	It("lets nothing from an adapter start a command or set a property", func() {
		text := written(reports.WriteAnnotations, trickyRun(",file=main.go "+trickery))
		Expect(slices.Collect(strings.Lines(text))).To(And(
			HaveLen(len(reports.Notices(trickyRun("plain")))),
			HaveEach(MatchRegexp(`^::(error|warning|notice) title=[^:,]+::[^\r\x00\x1b]+\n$`))))
		Expect(text).NotTo(ContainSubstring("##["))
		Expect(text).To(ContainSubstring("%250A::warning::w"))
	})
})

var _ = Describe("A GitHub Actions log", func() {
	const command = `(?m)^[\s\p{Z}]*::|##\[`

	It("finds no command in the terminal report, wherever a line wraps", func() {
		for padding := range 100 {
			report := trickyRun(strings.Repeat("x", padding) + " " + trickery)
			Expect(render(reports.WriteTerminal, report, false)).NotTo(MatchRegexp(command))
		}
	})

	It("finds none in printable text, which keeps other colons and brackets", func() {
		Expect(reports.Printable("::a\n \u00a0::b\nstd::c ##[d] #[e]")).To(Equal(`\x3a:a` + "\n \u00a0" + `\x3a:b` + "\n" + `std::c ##\x5bd] #[e]`))
	})
})
