package fakeplatforms_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = DescribeTable("ShowMarkdown undoes each escape once",
	func(source, shown string) {
		var m fake.Message
		m.ShowMarkdown(source)
		Expect(m.Text).To(Equal(shown))
	},
	Entry("entities and backslashes", `1 &lt; 2&#x21; \*a\*`, "1 < 2! *a*"),
	Entry("an entity after a backslash", `a \&amp; b`, "a &amp; b"),
	Entry("an entity that spells another", `a &amp;#33; &#92;! b`, `a &#33; \! b`),
)

var _ = DescribeTable("ShowMarkdown shows as typed",
	func(source, shown string) {
		var m fake.Message
		m.ShowMarkdown(source)
		Expect(m.Text).To(Equal(shown))
	},
	Entry("the lists past its depth", strings.Repeat("- ", fake.MaxMarkupDepth+2)+"a", "- - a"),
	Entry("the quotations past its depth", strings.Repeat(">", fake.MaxMarkupDepth+1)+"a", ">a"),
	Entry("a link behind many loose brackets, in that paragraph only", strings.Repeat("]", 250)+"[a](b)\n\n[c](d)", strings.Repeat("]", 250)+"[a](b)\nc"),
	Entry("a source over 256 KiB", "*a*"+strings.Repeat("b", 256<<10), "*a*"+strings.Repeat("b", 256<<10)),
)
