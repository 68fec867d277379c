package slack_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("text", func() {
	const plain, markup = fake.Form(0), fake.FormMarkup

	DescribeTable("shows as mrkdwn",
		func(source, shown string, forms fake.Form) {
			post(fields{"text": source})
			Expect(world.LastMessage()).To(And(HaveField("Text", shown), HaveField("Forms", forms)))
			Expect(call("conversations.history", nil).Text("messages.0.text")).To(Equal(source))
		},
		Entry(nil, "*a _b_* (~c~).", "a b (c).", markup),
		Entry(nil, "snake_case_name 2*3*4 a * b * c", "snake_case_name 2*3*4 a * b * c", plain),
		Entry(nil, "*a\nb*", "*a\nb*", plain),
		Entry(nil, "**a**", "*a*", markup),
		Entry(nil, "`*a* &lt;` ```\n_b_\n```", "*a* < \n_b_\n", markup),
		Entry(nil, "&amp;lt; &gt; &quot; & a < b > c", "&lt; > &quot; & a < b > c", plain),
		Entry(nil, "[a](https://example.com/_b_/)", "[a](https://example.com/_b_/)", plain),
		Entry(nil, "*<https://example.com/a*|docs>*", "docs", markup),
		Entry(nil, "<https://example.com> <@U1> <div>", "https://example.com @U1 <div>", plain),
		Entry(nil, "&gt; a\nb", "a\nb", markup),
	)

	It("keeps a link's target", func() {
		post(fields{"text": "<https://example.com/?a=1&amp;b=2|docs>"})
		Expect(world.LastMessage().Links).To(ConsistOf("https://example.com/?a=1&b=2"))
	})

	It("keeps its markers with mrkdwn off", func() {
		post(fields{"text": "*a* `b` &lt;", "mrkdwn": false})
		Expect(world.LastMessage()).To(And(HaveField("Text", "*a* `b` <"), HaveField("Forms", plain)))
	})

	DescribeTable("notifies the room only for a real mention",
		func(given fields, notifies bool) {
			post(given)
			Expect(world.LastMessage().MassMention).To(Equal(notifies))
		},
		Entry(nil, fields{"text": "<!channel>"}, true),
		Entry(nil, fields{"text": "<!subteam^S1|@ops>"}, true),
		Entry(nil, fields{"text": "@here", "link_names": true}, true),
		Entry(nil, fields{"text": "@here &lt;!channel&gt; <@U1>"}, false),
	)

	It("is cut at 40,000 characters, in one message", func() {
		answer := call("chat.postMessage", fields{"text": strings.Repeat("é", 40_001)})
		Expect(answer.Text("warning")).To(Equal("message_truncated"))
		Expect(world.Ledger().Messages).To(ConsistOf(HaveField("Text", strings.Repeat("é", 40_000))))
	})

	It("is Markdown in markdown_text, which stands alone and is shorter", func() {
		post(fields{"markdown_text": "**a** [b](https://example.com)"})
		Expect(world.LastMessage()).To(And(HaveField("Text", "a b"), HaveField("Forms", markup)))
		expectError(call("chat.postMessage", fields{"markdown_text": "a", "text": "a"}), "markdown_text_conflict")
		expectError(call("chat.postMessage", fields{"markdown_text": strings.Repeat("a", 12_001)}), "msg_too_long")
	})
})
