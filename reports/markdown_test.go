package reports_test

import (
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/conform/conform/reports"
)

// outsideCode renders the summary as GitHub's dialect, and empties its code elements.
func outsideCode(report *reports.Report) string {
	GinkgoHelper()
	var page strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	Expect(renderer.Convert([]byte(written(reports.WriteMarkdown, report)), &page)).To(Succeed())
	return regexp.MustCompile(`<code[^>]*>[^<]*</code>`).ReplaceAllString(page.String(), "<code/>")
}

var _ = Describe("The Markdown summary", func() {
	DescribeTable("gives the verdict and then what changed, for",
		func(golden string, report *reports.Report) {
			expectGolden(golden, written(reports.WriteMarkdown, report))
		},
		Entry("a known failure", "excused.md", excusedRun()),
		Entry("a regression", "regressed.md", regressedRun()),
		Entry("a stale baseline", "stale.md", staleRun()),
		Entry("a comparison", "compared.md", comparedRun(reports.Broken, reports.Unmet)),
		Entry("a run of no case", "nothing-ran.md", nothingRan()),
	)

	DescribeTable("keeps inside code an adapter's",
		func(text string) { Expect(outsideCode(trickyRun(text))).To(Equal(outsideCode(trickyRun("plain")))) },
		Entry("markup, links and mentions", trickery),
		Entry("fence", "```"),
		Entry("very long fence", strings.Repeat("`", 300)),
		Entry("backslash", `\`),
		Entry("space", " "),
	)

	It("fits in a GitHub comment, and says that it was cut", func() {
		report := trickyRun(strings.Repeat("é", 10_000))
		report.Failures = slices.Repeat(report.Failures, 12)
		summary := written(reports.WriteMarkdown, report)
		Expect(len(summary)).To(BeNumerically("<", 65_536))
		Expect(summary).To(And(ContainSubstring("### What changed"), ContainSubstring("And 2 more."), ContainSubstring("left out for its size")))
		Expect(strings.Count(summary, "<details>")).To(Equal(strings.Count(summary, "</details>")))
	})
})
