package richtext_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/richtext"
)

var _ = DescribeTable("Markdown",
	func(source, html, plain string) {
		text := richtext.Markdown(source)
		Expect(text.HTML("<br>")).To(Equal(html))
		Expect(text.Plain()).To(Equal(plain))
	},
	Entry("keeps inline styles", "**a** *b* ~~c~~ `d<`", "<b>a</b> <i>b</i> <del>c</del> <code>d&lt;</code>", "a b c d<"),
	Entry("keeps line breaks and paragraphs", "# a\nb\nc\n\nd", "<b>a</b><br><br>b<br>c<br><br>d", "a\n\nb\nc\n\nd"),
	Entry("leaves a stray marker alone", "a_b * c", "a_b * c", "a_b * c"),
	Entry("shows inline HTML as typed", "a <b>c</b>", "a &lt;b&gt;c&lt;/b&gt;", "a <b>c</b>"),
	Entry("shows an HTML block as typed", "<script>\nx\n</script>", "&lt;script&gt;<br>x<br>&lt;/script&gt;", "<script>\nx\n</script>"),
	Entry("resolves an escape or an entity once", `\*a\* \&lt; &#38;lt; &copy;`, "*a* &amp;lt; &amp;lt; ©", "*a* &lt; &lt; ©"),
	Entry("leaves a code block's lines and escapes alone", "```go\na \\* &lt;\n  b\n```",
		"<pre><code class=\"language-go\">a \\* &amp;lt;\n  b</code></pre>", "a \\* &lt;\n  b"),
	Entry("numbers and indents lists", "3. a\n   - b\n4. c", "3. a<br>  • b<br>4. c", "3. a\n  • b\n4. c"),
	Entry("makes one quote of several paragraphs", "> a\n>\n> b\n\nc", "<blockquote>a<br><br>b</blockquote><br><br>c", "a\n\nb\n\nc"),
	Entry("makes one link of a styled label", `[a **b**](https://x.example/?c="&d)`,
		`<a href="https://x.example/?c=&quot;&amp;d">a <b>b</b></a>`, `a b (https://x.example/?c="&d)`),
	Entry("shows a URL that is its own label once", "[https://x.example](https://x.example)", "https://x.example", "https://x.example"),
	Entry("shows the URL of an image without a label", "![](https://x.example/a.png)", "https://x.example/a.png", "https://x.example/a.png"),
	Entry("spells out a link that is not to the web", "[a](tg://user?id=1)", "a (tg://user?id=1)", "a (tg://user?id=1)"),
	Entry("leaves no gap for a link definition", "[a]\n\n[a]: https://x.example", `<a href="https://x.example">a</a>`, "a (https://x.example)"),
	Entry("shows a source that would come out empty", "#", "#", "#"),
)
