package telegram_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

var _ = Describe("text", func() {
	DescribeTable("shows without its markup",
		func(mode, source, shown, entities string) {
			answer := call("sendMessage", fields{"text": source, "parse_mode": mode})
			Expect(answer.Text("result.text")).To(Equal(shown), answer.Body)
			Expect(answer.Get("result.entities.#.[type,offset,length]").Raw).To(Equal(entities))
			Expect(world.LastMessage().Text).To(Equal(shown))
			if entities == "" {
				Expect(world.LastMessage().Forms).To(BeZero())
			} else {
				Expect(world.LastMessage().Forms).To(Equal(fake.FormMarkup))
			}
		},
		Entry(nil, "", " <b>*a*</b>\n", "<b>*a*</b>", ""),
		Entry(nil, "HTML", "a &lt; b &amp;&amp; c > d & &nbsp; &#x1F600;", "a < b && c > d & &nbsp; 😀", ""),
		Entry(nil, "html", "😀 <B>bold <i>both</i></b>", "😀 bold both", `[["bold",3,9],["italic",8,4]]`),
		Entry(nil, "HTML", `<pre><code class="language-go">x</code></pre>`, "x", `[["pre",0,1]]`),
		Entry(nil, "HTML", `<blockquote expandable>x</blockquote>`, "x", `[["expandable_blockquote",0,1]]`),
		Entry(nil, "HTML", `<a href="nowhere">x</a><b></b>`, "x", ""),
		Entry(nil, "MarkdownV2", `1\.5 \\ ok\!`, `1.5 \ ok!`, ""),
		Entry(nil, "MarkdownV2", "*a _b_* __c__ ||d||", "a b c d", `[["bold",0,3],["italic",2,1],["underline",4,1],["spoiler",6,1]]`),
		Entry(nil, "MarkdownV2", "`a.b` ```go\nf(\\`)```", "a.b f(`)", `[["code",0,3],["pre",4,4]]`),
		Entry(nil, "MarkdownV2", ">a\n>b\nc", "a\nb\nc", `[["blockquote",0,3]]`),
		Entry(nil, "MarkdownV2", "**>a\n>b||", "a\nb", `[["expandable_blockquote",0,3]]`),
		Entry(nil, "MarkdownV2", "**not bold**", "not bold", ""),
		Entry(nil, "Markdown", `*a_b* 1.5 c\_d`, "a_b 1.5 c_d", `[["bold",0,3]]`),
		Entry(nil, "Markdown", "```go\nx```", "x", `[["pre",0,1]]`),
	)

	DescribeTable("keeps a link's target",
		func(mode, source string) {
			call("sendMessage", fields{"text": source, "parse_mode": mode})
			Expect(world.LastMessage()).To(And(HaveField("Text", "docs"), HaveField("Links", ConsistOf("https://example.com/?a=1&b=2"))))
		},
		Entry(nil, "HTML", `<a href='https://example.com/?a=1&amp;b=2'>docs</a>`),
		Entry(nil, "MarkdownV2", `[docs](https://example\.com/?a=1&b=2)`),
		Entry(nil, "Markdown", `[docs](https://example.com/?a=1&b=2)`),
	)

	DescribeTable("is refused for bad markup",
		func(mode, source, reason string) {
			expectBadRequest(call("sendMessage", fields{"text": source, "parse_mode": mode}), "can't parse entities: "+reason)
			Expect(world.Ledger().Messages).To(BeEmpty())
		},
		Entry(nil, "HTML", "é a <br>", `Unsupported start tag "br" at byte offset 5`),
		Entry(nil, "HTML", "a < b", `Unsupported start tag "" at byte offset 2`),
		Entry(nil, "HTML", "<b>a", `Can't find end tag corresponding to start tag "b"`),
		Entry(nil, "HTML", "<b><i>a</b></i>", `Unmatched end tag at byte offset 7, expected "</i>", found "</b>"`),
		Entry(nil, "HTML", "a</b>", "Unexpected end tag at byte offset 1"),
		Entry(nil, "HTML", `<a href="x`, "Unclosed start tag at byte offset 0"),
		Entry(nil, "HTML", "<a href=http://a.b>x</a>", "Unexpected end of name token at byte offset 8"),
		Entry(nil, "HTML", "<span>a</span>", `Tag "span" must have class "tg-spoiler"`),
		Entry(nil, "HTML", "&#xD83D;", "Text contains invalid Unicode characters"),
		Entry(nil, "MarkdownV2", "Done.", `Character '.' is reserved and must be escaped with the preceding '\'`),
		Entry(nil, "MarkdownV2", "a > b", "Character '>' is reserved"),
		Entry(nil, "MarkdownV2", "a *b", "Can't find end of Bold entity at byte offset 2"),
		Entry(nil, "MarkdownV2", ">*a\nb*", "Can't find end of Bold entity at byte offset 1"),
		Entry(nil, "MarkdownV2", "[a](b", "Can't find end of a URL at byte offset 4"),
		Entry(nil, "Markdown", "snake_case", "Can't find end of the entity starting at byte offset 5"),
	)

	It("measures entities in UTF-16", func() {
		bold := func(offset, length int) rig.Answer {
			return call("sendMessage", fields{"text": "😀ab", "entities": []fields{{"type": "bold", "offset": offset, "length": length}}})
		}
		Expect(bold(2, 2).Get("result.entities").Raw).To(MatchJSON(`[{"type":"bold","offset":2,"length":2}]`))
		expectBadRequest(bold(1, 2), "entity begins in a middle of a UTF-16 symbol")
		expectBadRequest(bold(2, 3), "entity beginning at UTF-16 offset 2 ends after the end of the text")
	})

	It("is limited in code points, after parsing", func() {
		full := "<b>" + strings.Repeat("😀", 4096) + "</b>"
		Expect(call("sendMessage", fields{"text": full, "parse_mode": "HTML"}).Status).To(Equal(200))
		expectBadRequest(call("sendMessage", fields{"text": full + "a", "parse_mode": "HTML"}), "message is too long")
		expectBadRequest(call("sendMessage", fields{"text": strings.Repeat("a", 32769)}), "text is too long")
	})

	It("must not be empty or blank", func() {
		expectBadRequest(call("sendMessage", nil), "message text is empty")
		expectBadRequest(call("sendMessage", fields{"text": " \n"}), "text must be non-empty")
	})

	It("must be well-formed Unicode", func() {
		raw := func(text string) rig.Answer {
			return world.Send(path("sendMessage"), "application/json", []byte(`{"chat_id":`+world.Group+`,"text":"`+text+`"}`))
		}
		expectBadRequest(raw(`cut \ud83d`), "text must be encoded in UTF-8")
		expectBadRequest(raw("cut \xf0\x9f"), "text must be encoded in UTF-8")
		Expect(raw(`\ud83d\ude00 \ufffd \\ud83d`).Text("result.text")).To(Equal("😀 \ufffd \\ud83d"))
	})

	It("marks media in a rich message as a gap", func() {
		call("sendRichMessage", fields{"rich_message": fields{"markdown": "a\n\n![](" + world.Host(fake.File{Name: "a.png"}) + ")"}})
		Expect(world.LastRequest()).To(And(HaveField("Gap", true), HaveField("Applied", false)))
	})

	DescribeTable("shows in a rich message",
		func(rich fields) {
			Expect(call("sendRichMessage", fields{"rich_message": rich}).Text("result.rich_message.blocks.0.text")).To(Equal("Title\na & b"))
			Expect(world.LastMessage()).To(And(HaveField("Text", "Title\na & b"), HaveField("Forms", fake.FormMarkup)))
		},
		Entry("as Markdown", fields{"markdown": "# Title\n\na & **b**"}),
		Entry("as HTML", fields{"html": "<h1>Title</h1><p>a &amp; <b>b</b></p>"}),
		Entry("as blocks", fields{"blocks": []fields{
			{"type": "heading", "text": "Title"},
			{"type": "paragraph", "text": []any{"a & ", fields{"type": "bold", "text": "b"}}},
		}}),
	)
})
