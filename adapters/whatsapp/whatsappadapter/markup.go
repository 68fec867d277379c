package whatsappadapter

import (
	"regexp"
	"strings"

	"github.com/conform/conform/adapters/richtext"
)

// joint is invisible. WhatsApp has no escape, but a marker that follows one opens nothing.
const joint = "\u200b"

var markerOrURL = regexp.MustCompile("https?://[^\\s*~`]+|[*_~`]")

// asTyped keeps text from being read as markup. It leaves URLs alone, which a joint would break.
func asTyped(text string) string {
	if !strings.ContainsAny(text, "*_~`") {
		return text
	}
	return markerOrURL.ReplaceAllStringFunc(text, func(found string) string {
		if len(found) > 1 {
			return found
		}
		return joint + found
	})
}

var markers = []struct {
	style  richtext.Style
	marker string
}{{richtext.Code, "`"}, {richtext.Strike, "~"}, {richtext.Italic, "_"}, {richtext.Bold, "*"}}

// markup spells a link out, since WhatsApp has no labels.
func markup(text richtext.Text) string {
	var out strings.Builder
	for url, label := range text.Links() {
		for _, span := range label {
			writeSpan(&out, span)
		}
		if url != "" {
			out.WriteString(" (" + url + ")")
		}
	}
	return out.String()
}

// writeSpan styles each line by itself, since only a block's markers reach past a line break.
func writeSpan(out *strings.Builder, span richtext.Span) {
	if span.Style.Has(richtext.CodeBlock) {
		out.WriteString("```" + span.Text + "```")
		return
	}
	for line := range strings.Lines(span.Text) {
		words := strings.TrimSpace(line)
		before, after, _ := strings.Cut(line, words)
		if !span.Style.Has(richtext.Code) {
			words = asTyped(words)
		}
		for _, m := range markers {
			if words != "" && span.Style.Has(m.style) {
				words = m.marker + words + m.marker
			}
		}
		out.WriteString(before + words + after)
	}
}
