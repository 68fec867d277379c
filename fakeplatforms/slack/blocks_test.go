package slack_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

func text(kind, value string) fields { return fields{"type": kind, "text": value} }

func section(value string) fields { return fields{"type": "section", "text": text("mrkdwn", value)} }

func button(label, id string) fields {
	return fields{"type": "button", "text": text("plain_text", label), "action_id": id, "url": "https://example.com/" + id}
}

var _ = Describe("blocks", func() {
	It("show in place of the text, and before attachments", func() {
		post(fields{"text": "fallback <!channel>", "attachments": []fields{{"text": "seven", "fields": []fields{{"title": "eight", "value": "nine"}}}}, "blocks": []fields{
			{"type": "header", "text": text("plain_text", "*one*")},
			section("*two*"),
			{"type": "context", "elements": []fields{text("mrkdwn", "three")}},
			text("markdown", "**four**"),
			{"type": "rich_text", "elements": []fields{{"type": "rich_text_section", "elements": []fields{text("text", "fi"), text("text", "ve")}}}},
			{"type": "actions", "elements": []fields{button("six", "go")}},
			{"type": "image", "alt_text": "a", "image_url": world.Host(fake.File{Name: "a.png"})},
		}})
		Expect(world.LastMessage()).To(And(
			HaveField("Text", "*one*\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine"),
			HaveField("Links", ConsistOf("https://example.com/go")),
			HaveField("Files", HaveLen(1)),
			HaveField("Forms", fake.FormCard|fake.FormMarkup|fake.FormImage),
			HaveField("MassMention", false),
		))
	})

	It("are accepted at their limits", func() {
		post(fields{"blocks": slices.Repeat([]fields{section(strings.Repeat("é", 3000))}, 2)})
		post(fields{"blocks": slices.Repeat([]fields{section("a")}, 50)})
		Expect(world.Ledger().Messages).To(HaveLen(2))
	})

	DescribeTable("are refused, with a pointer to the fault",
		func(pointer string, blocks []fields) {
			answer := call("chat.postMessage", fields{"text": "a", "blocks": blocks})
			expectError(answer, "invalid_blocks")
			Expect(answer.Text("response_metadata.messages.0")).To(HaveSuffix("[json-pointer:" + pointer + "]"))
			Expect(world.Ledger().Messages).To(BeEmpty())
		},
		Entry("for 51 of them", "/blocks", slices.Repeat([]fields{section("a")}, 51)),
		Entry("for a long section", "/blocks/0/text/text", []fields{section(strings.Repeat("a", 3001))}),
		Entry("for an empty section", "/blocks/0/text/text", []fields{section("")}),
		Entry("for mrkdwn in a header", "/blocks/0/text/type", []fields{{"type": "header", "text": text("mrkdwn", "a")}}),
		Entry("for an unknown type", "/blocks/0/type", []fields{{"type": "banner"}}),
		Entry("for a long label", "/blocks/0/elements/0/text/text", []fields{{"type": "actions", "elements": []fields{button(strings.Repeat("a", 76), "a")}}}),
		Entry("for a repeated action_id", "/blocks/0/elements/1/action_id", []fields{{"type": "actions", "elements": []fields{button("a", "a"), button("b", "a")}}}),
		Entry("for an image that cannot be fetched", "/blocks/0/image_url", []fields{{"type": "image", "alt_text": "a", "image_url": "a.png"}}),
	)
})
