package adapters_test

import (
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/reports"
)

var (
	rowsUnderHead = regexp.MustCompile(`(?m)^\|-.*\n((?:\|.*\n)*)`)
	fromFirstPart = regexp.MustCompile(`(?ms)^(### .*)`)
	repository    = regexp.MustCompile(`^https://github\.com/([^/]+/[^/]+)/`)
)

// expectInDocs holds the first group of a pattern in a page to the text, or with -update writes it there.
func expectInDocs(page string, place *regexp.Regexp, text string) {
	GinkgoHelper()
	path := "../docs/" + page
	old, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	at := place.FindSubmatchIndex(old)
	Expect(at).NotTo(BeEmpty(), "the page has no place for this")
	if *update {
		Expect(os.WriteFile(path, []byte(string(old[:at[2]])+text+string(old[at[3]:])), 0o600)).To(Succeed())
		return
	}
	Expect(string(old[at[2]:at[3]])).To(Equal(text), "docs/%s is out of date: run this test again with -update", page)
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func (s shown) row(channel string) string {
	return tableRow(channel, s.what, "`"+strings.Join(strings.Fields(s.cases), "`, `")+"`")
}

var _ = Describe("the docs", Label("docs"), func() {
	It("list what each channel shows", func() {
		rows := shownByAll.row("all")
		for _, r := range references() {
			for _, s := range r.shows {
				rows += s.row(r.of.title())
			}
		}
		expectInDocs("channels.md", rowsUnderHead, rows)
	})

	It("list each real bug with its source", func() {
		rows := ""
		for _, b := range bugs() {
			name := repository.FindStringSubmatch(b.source)
			Expect(name).NotTo(BeEmpty(), "the source of %s must be an address in a repository on GitHub", b.id)
			rows += tableRow(b.id, b.of.title(), b.where(), b.story, "["+name[1]+"]("+b.source+")", "`"+b.rule+"`")
		}
		expectInDocs("bugs.md", rowsUnderHead, rows)
	})
})

func itStandsInTheMatrix(outcomes []outcome) {
	It("of every platform stands in the matrix", Label("certify"), func() {
		var all []*reports.Report
		for _, outcome := range outcomes {
			report, err := outcome()
			Expect(err).NotTo(HaveOccurred())
			all = append(all, report)
		}
		write, err := reports.MatrixFormatOf("matrix.md")
		Expect(err).NotTo(HaveOccurred())
		var text strings.Builder
		Expect(write(&text, all)).To(Succeed())
		expectInDocs("matrix.md", fromFirstPart, text.String())
	})

	It("exists for every platform but the QA channel, whose adapter is built in", Label("certify"), func() {
		lacking := map[string]bool{}
		for _, dialect := range registry.All() {
			lacking[dialect.Profile().Name] = true
		}
		for _, r := range references() {
			delete(lacking, r.of.platform())
		}
		Expect(lacking).To(Equal(map[string]bool{"qa": true}))
	})
}
