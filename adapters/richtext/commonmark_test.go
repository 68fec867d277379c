package richtext_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/richtext"
)

var _ = Describe("CommonMark", func() {
	// visible leaves out the joints, which no reader sees.
	visible := func(markdown string) string {
		return strings.ReplaceAll(richtext.Markdown(markdown).HTML("\n"), "\u200b", "")
	}

	DescribeTable("shows plain text as typed", func(text string) {
		Expect(visible(richtext.EscapeCommonMark(text))).To(Equal(richtext.Literal(text).HTML("\n")))
	},
		Entry(nil, `*a* _b_ ~~c~~ \d [e](f) <b> &amp; `+"`g`"),
		Entry(nil, "# a\n> b\n- c\n+ d\n1. e\n2) f\n==="),
		Entry(nil, "a\n    b\n\n\tc\n  - d"),
		Entry(nil, "https://example.org/a_b?c=d*e*"),
	)

	It("leaves a URL whole", func() {
		Expect(richtext.EscapeCommonMark("a_b https://example.org/a_b_c?d=1&e=2")).To(Equal(`a\_b https://example.org/a_b_c?d=1&e=2`))
	})

	DescribeTable("reads back as what it was written from", func(source string) {
		Expect(visible(richtext.Markdown(source).CommonMark())).To(Equal(visible(source)))
	},
		Entry(nil, "**bold** *italic* ~~gone~~ `code` [label](https://example.org/a)"),
		Entry(nil, "> quoted\n> twice\n\nafter"),
		Entry(nil, "````go\n```\n  x\n````\n\n`` a`b ``"),
		Entry(nil, "- one\n- two\n\n1. first"),
	)
})
