package rules_test

import (
	"flag"
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance/rules"
)

var update = flag.Bool("update", false, "rewrite the list of rules in the docs")

var _ = Describe("the rules", func() {
	It("each say what they promise, how that shows, and what to do", func() {
		for _, rule := range rules.All() {
			Expect(rule.ID).To(MatchRegexp(`^[a-z]+\.[a-z-]+$`))
			Expect([]string{rule.Promise, rule.Symptom, rule.Cause, rule.Fix}).To(HaveEach(Not(BeEmpty())), rule.ID)
			Expect(rules.Find(rule.ID)).To(BeIdenticalTo(rule))
		}
	})

	It("stand in the docs as they do in the code", func() {
		const path, mark = "../../docs/rules.md", "<!-- The rest is written by: go test ./conformance/rules -update -->\n"
		page, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		want, _, _ := strings.Cut(string(page), mark)
		want += mark
		for _, rule := range rules.ByID() {
			want += fmt.Sprintf("\n### %s\n\nHolds when %s.\n\n- **If it breaks:** %s\n- **Usual cause:** %s\n- **Usual fix:** %s\n",
				rule.ID, rule.Summary(), rule.Symptom, rule.Cause, rule.Fix)
		}
		if *update {
			Expect(os.WriteFile(path, []byte(want), 0o600)).To(Succeed())
			return
		}
		Expect(string(page)).To(Equal(want))
	})
})
