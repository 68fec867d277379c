package richtext_test

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"github.com/conform/conform/adapters/richtext"
)

func within(codePoints int) richtext.Fits {
	return func(text richtext.Text) bool { return utf8.RuneCountInString(text.Plain()) <= codePoints }
}

func plainChunks(text richtext.Text, fits richtext.Fits) (chunks []string) {
	for _, chunk := range text.Split(fits) {
		chunks = append(chunks, chunk.Plain())
	}
	return chunks
}

var _ = Describe("Split", func() {
	DescribeTable("cuts at the best boundary",
		func(source string, limit int, chunks ...string) {
			Expect(plainChunks(richtext.Markdown(source), within(limit))).To(Equal(chunks))
		},
		Entry("not at all at the limit", "abc de", 6, "abc de"),
		Entry("a paragraph before a line", "abcdef\n\ng\nh i jklm", 12, "abcdef\n\n", "g\nh i jklm"),
		Entry("a line before a word", "abcdef\ng h ijk", 11, "abcdef\n", "g h ijk"),
		Entry("a late word before an early line", "a\nbcd efg hij", 11, "a\nbcd efg ", "hij"),
		Entry("a grapheme when there is no space", "ab👩‍👩‍👧c", 6, "ab", "👩‍👩‍👧c"),
		Entry("a code point when one grapheme is too long", "e\u0301\u0301\u0301", 2, "e\u0301", "\u0301\u0301"),
		Entry("before a link", "abc [d e](http://f)", 15, "abc ", "d e (http://f)"),
		Entry("before a bare URL", "漢字漢字http://a.example", 18, "漢字漢字", "http://a.example"),
		Entry("before a code block that fits whole", "a\n```\nbcd\nefg\nh\n```", 11, "a\n\n", "bcd\nefg\nh"),
		Entry("between the lines of a code block that does not", "```\nab cd\ne f g\n```", 9, "ab cd\n", "e f g"),
		Entry("inside a link that no chunk holds, keeping its URL", "[a](http://bcdef)", 10, "a ", "(http://bc", "def)"),
	)

	It("keeps a code block's look on both sides of a cut", func() {
		Expect(richtext.Markdown("```go\nab\ncd\n```").Split(within(3))).To(Equal([]richtext.Text{
			{{Text: "ab\n", Style: richtext.CodeBlock, Language: "go"}},
			{{Text: "cd", Style: richtext.CodeBlock, Language: "go"}},
		}))
	})

	It("measures an amount of text that grows in step with the input", func() {
		measured := func(lines int) (bytes int) {
			richtext.Markdown(strings.Repeat("some **bold** words and `code`\n", lines)).Split(func(text richtext.Text) bool {
				bytes += len(text.String())
				return within(400)(text)
			})
			return bytes
		}
		Expect(measured(4000)).To(BeNumerically("<", 9*measured(500)))
	})

	It("gives chunks that fit, join up to the input and split no grapheme", func() {
		for seed := range 300 {
			drawn := splitCases.Example(seed)
			fits := func(text richtext.Text) bool { return measures[drawn.measure](text) <= drawn.limit }
			chunks := drawn.text.Split(fits)

			var graphemes []string
			var joined richtext.Text
			for _, chunk := range chunks {
				Expect(chunk).NotTo(BeEmpty(), "seed %d", seed)
				Expect(measures[drawn.measure](chunk)).To(BeNumerically("<=", drawn.limit), "seed %d", seed)
				graphemes = append(graphemes, graphemesOf(chunk)...)
				joined = append(joined, chunk...)
			}
			Expect(looksOf(joined)).To(Equal(looksOf(drawn.text)), "seed %d", seed)
			Expect(graphemes).To(Equal(graphemesOf(drawn.text)), "seed %d", seed)
		}
	})
})

var measures = []func(richtext.Text) int{
	func(text richtext.Text) int { return utf8.RuneCountInString(text.Plain()) },
	func(text richtext.Text) int { return len(utf16.Encode([]rune(text.Plain()))) },
	func(text richtext.Text) int { return len(text.HTML("<br>")) },
}

type splitCase struct {
	text           richtext.Text
	measure, limit int
}

// Every limit drawn holds the longest grapheme and the longest link.
var splitCases = rapid.Custom(func(t *rapid.T) splitCase {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "\n", "\r\n", "\n\n", "&", "漢", "e\u0301", " \u0301", "👩‍👩‍👧", "🇳🇴", "http://a.example"})
	styles := rapid.SampledFrom([]richtext.Style{0, richtext.Bold, richtext.Code, richtext.CodeBlock, richtext.Quote | richtext.Italic})
	var text richtext.Text
	for range rapid.IntRange(1, 12).Draw(t, "spans") {
		words := strings.Join(rapid.SliceOfN(pieces, 5, 80).Draw(t, "pieces"), "")
		text = append(text, richtext.Span{Text: words, Style: styles.Draw(t, "style")})
		if rapid.Bool().Draw(t, "link") {
			text = append(text, richtext.Span{Text: "a link", URL: "http://b.example"})
		}
	}
	return splitCase{text, rapid.IntRange(0, len(measures)-1).Draw(t, "measure"), rapid.IntRange(60, 600).Draw(t, "limit")}
})

func graphemesOf(text richtext.Text) (graphemes []string) {
	for clusters := uniseg.NewGraphemes(text.String()); clusters.Next(); {
		graphemes = append(graphemes, clusters.Str())
	}
	return graphemes
}

// looksOf gives each code point a span, so that texts compare however they are cut.
func looksOf(text richtext.Text) (looks richtext.Text) {
	for _, span := range text {
		for _, r := range span.Text {
			looks = append(looks, richtext.Span{Text: string(r), Style: span.Style, URL: span.URL})
		}
	}
	return looks
}
