package units_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var _ = DescribeTable("CommonMark breaks a mass mention only where it would notify", func(payload lifecycle.Payload, want string) {
	markdown := units.NewCommonMark("all")
	batch, err := markdown.Layout(100).Render(lifecycle.RenderRequest{Message: lifecycle.Message{Payloads: []lifecycle.Payload{payload}}})
	Expect(err).NotTo(HaveOccurred())
	Expect(units.Read(batch.Units[0])).To(WithTransform(markdown.Source, Equal(want)))
},
	Entry("in plain text", lifecycle.Payload{Text: "*hi* @All"}, "\\*hi\\* @\u200bAll"),
	Entry("not in code", lifecycle.Payload{Text: "@all `@all`", Format: lifecycle.Markdown}, "@\u200ball `@all`"),
	Entry("not in an address", lifecycle.Payload{Text: "me@all.example https://example.org/@all"}, "me@all.example https://example.org/@all"),
)
