package reports_test

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/reports"
)

// xpath has libxml2, which shares no code with the writer, read the report.
func xpath(report *reports.Report, expression string) string {
	GinkgoHelper()
	needs.Program(GinkgoT(), "xmllint")
	cmd := exec.Command("xmllint", "--xpath", expression, "-")
	cmd.Stdin = strings.NewReader(written(reports.WriteJUnit, report))
	out, err := cmd.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), string(out))
	return strings.TrimSpace(string(out))
}

var _ = Describe("JUnit XML", func() {
	DescribeTable("has a test for each case, change and condition of",
		func(golden string, report *reports.Report) { expectGolden(golden, written(reports.WriteJUnit, report)) },
		Entry("a regression", "regressed.xml", regressedRun()),
		Entry("a stale baseline", "stale.xml", staleRun()),
		Entry("a comparison", "compared.xml", comparedRun(reports.Broken, reports.Unmet)),
	)

	DescribeTable("is red just when the run did not pass, and has true totals, for", func(report *reports.Report) {
		Expect(xpath(report, "boolean(//failure | //error)")).To(Equal(fmt.Sprint(report.Verdict != reports.Certified)))
		Expect(xpath(report, `boolean(/testsuites/testsuite[@tests = count(testcase) and @failures = count(*/failure)
			and @errors = count(*/error) and @skipped = count(*/skipped)])`)).To(Equal("true"))
	}, everyVerdict())

	It("never shows a condition that was not measured as passed", func() {
		const outcome = "name(//testcase[@name = 'receipts']/*)"
		Expect(xpath(comparedRun(reports.NoVerdict, reports.NotMeasured), outcome)).To(Equal("error"))
		Expect(xpath(comparedRun(reports.Certified, reports.NotMeasured), outcome)).To(Equal("skipped"))
	})

	It("stays well-formed, and spells out control characters, whatever an adapter says", func() {
		Expect(xpath(trickyRun(trickery), "count(//*)")).To(Equal(xpath(trickyRun("plain"), "count(//*)")))
		Expect(xpath(trickyRun(trickery), "string(//testsuite/@name)")).To(ContainSubstring(`\x00\x1b[2J` + "\ufffd\ufffd ]]> </details>"))
	})
})

func BenchmarkJUnit(b *testing.B) {
	report := regressedRun()
	for len(report.Cases) < 50_000 {
		report.Cases = append(report.Cases, report.Cases[2], excusedRun().Cases[0])
	}
	for b.Loop() {
		if err := reports.WriteJUnit(io.Discard, report); err != nil {
			b.Fatal(err)
		}
	}
}
