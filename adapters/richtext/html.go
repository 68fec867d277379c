package richtext

import "strings"

var (
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace
)

// inlineTags runs from the innermost tag to the outermost.
var inlineTags = []struct {
	style Style
	name  string
}{{Code, "code"}, {Strike, "del"}, {Italic, "i"}, {Bold, "b"}}

// HTML writes the text with the tags a, b, i, del, code, pre and blockquote.
// Outside code blocks each line ends with lineBreak, since some platforms need
// "<br>" and others refuse it.
func (t Text) HTML(lineBreak string) string {
	var out strings.Builder
	for quoted, stretch := range t.Quotes() {
		if quoted {
			out.WriteString("<blockquote>")
		}
		for url, label := range stretch.Links() {
			if url != "" {
				out.WriteString(`<a href="` + escapeAttribute(url) + `">`)
			}
			for _, span := range label {
				out.WriteString(span.html(lineBreak))
			}
			if url != "" {
				out.WriteString("</a>")
			}
		}
		if quoted {
			out.WriteString("</blockquote>")
		}
	}
	return out.String()
}

func (s Span) html(lineBreak string) string {
	html := escapeText(s.Text)
	if s.Style.Has(CodeBlock) {
		if s.Language == "" {
			return "<pre>" + html + "</pre>"
		}
		return `<pre><code class="language-` + escapeAttribute(s.Language) + `">` + html + "</code></pre>"
	}
	html = strings.ReplaceAll(html, "\n", lineBreak)
	for _, tag := range inlineTags {
		if s.Style.Has(tag.style) {
			html = "<" + tag.name + ">" + html + "</" + tag.name + ">"
		}
	}
	return html
}
