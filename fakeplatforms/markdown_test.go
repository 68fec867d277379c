package fakeplatforms_test

import (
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
