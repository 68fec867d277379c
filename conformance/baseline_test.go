package conformance_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/reports"
)

func replacing(oldAndNew ...string) func(string) string {
	return strings.NewReplacer(oldAndNew...).Replace
}

var _ = Describe("A baseline's file", func() {
	DescribeTable("reads the same when it is saved with",
		func(save func(string) string) {
			report := held(conformance.Gate{Baseline: fileWith(save(contentOf(keptBaseline)))}, accepted())
			Expect(report).To(And(HaveField("Verdict", reports.Certified), HaveField("Gate.Changes", BeEmpty())))
			Expect(report.Failures[0].Excuse).To(Equal("until the SDK’s next release"))
		},
		Entry("a byte order mark", func(text string) string { return "\uFEFF" + text }),
		Entry("CRLF and blank lines", replacing("\n", "\r\n\r\n")),
		Entry("capitals", replacing("cards", "Cards", "at-most-once", "At-Most-Once", `"qa"`, `"QA"`, `"rule": "delivery`, `"Rule": "Delivery`)),
		Entry("a cause pasted from a page", replacing("SDK retries a request", "SDK\u00a0retries  a request.")),
		Entry("UTF-16", func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}),
	)

	DescribeTable("is refused and left alone, by an update too, if it",
		func(damage func(string) string, message string) {
			damaged := damage(contentOf(keptBaseline))
			gate := conformance.Gate{Baseline: fileWith(damaged), UpdateBaseline: true}
			Expect(gate.Apply(accepted())).To(MatchError(And(ContainSubstring(gate.Baseline), ContainSubstring(message))))
			Expect(contentOf(gate.Baseline)).To(Equal(damaged))
		},
		Entry("is cut short", func(text string) string { return text[:len(text)/2] }, "it is cut short"),
		Entry("has merge markers", replacing("    \"cards\"\n", "<<<<<<< HEAD\n    \"cards\"\n=======\n>>>>>>> branch\n"), "line 11 has a merge marker"),
		Entry("is of a newer format", replacing(`"formatVersion": 1`, `"formatVersion": 2`, `"qa"`, `["qa"]`), "newer format 2"),
		Entry("is something else", replacing("formatVersion", "schemaVersion"), "it is not a baseline"),
		Entry("has a comma too many", replacing(`"cards"`, `"cards",`), "line 11 has a comma after a last item"),
		Entry("has a comment", replacing(`"cards"`, `"cards" // since May`), "line 11 has a comment"),
		Entry("was pasted with its fence", func(text string) string { return "```json\n" + text + "```\n" }, "line 1 has a Markdown fence"),
		Entry("has its version in quotes", replacing(`"formatVersion": 1`, `"formatVersion": "1"`), `its formatVersion is "1"`),
		Entry("gives a field twice", replacing(`"origin"`, `"Media"`), `line 8 gives "Media" a second time`),
		Entry("has a value of the wrong type", replacing("true", `"yes"`), "line 39: knownFailures.flaky cannot be a JSON string"),
		Entry("has a misspelt field", replacing(`"reason"`, `"reasons"`), `unknown field "reasons"`),
		Entry("has a misspelt guarantee", replacing("at-most-once", "at-most-one"), `media cannot be "at-most-one"`),
		Entry("has a misspelt capability", replacing("cards", "card"), `there is no capability "card"`),
		Entry("has a misspelt rule", replacing("delivery.order", "delivery.odour"), `there is no rule "delivery.odour"`),
		Entry("lists a cause twice", replacing(raced.Rule, doubled.Rule, raced.Cause, doubled.Cause), "listed twice"),
		Entry("is in a legacy encoding", replacing("’", "\x92"), "not UTF-8"),
		Entry("is of a thorough run, unlike this one", replacing(`"thorough": false`, `"thorough": true`), "keep one file for runs with --thorough"),
	)

	It("is refused past 16 MiB", func() {
		path := fileWith("")
		Expect(os.Truncate(path, 16<<20+1)).To(Succeed())
		Expect(conformance.Gate{Baseline: path}.Check(false)).To(MatchError(ContainSubstring("larger than 16 MiB")))
	})

	It("is updated behind a symbolic link", func() {
		target, link := fileWith(""), filepath.Join(GinkgoT().TempDir(), "link.json")
		Expect(os.Symlink(target, link)).To(Succeed())
		held(conformance.Gate{Baseline: link, UpdateBaseline: true}, accepted())
		Expect(contentOf(target)).To(ContainSubstring(doubled.Cause))
	})
})
