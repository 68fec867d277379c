package richtext

import (
	"iter"
	"slices"
	"strings"
)

// Text is what a reader sees, in order. Line breaks and list markers are part
// of the spans' text.
type Text []Span

// Span is a stretch of text that looks the same throughout.
type Span struct {
	Text  string
	Style Style
	// URL makes the span the label of a link, or a part of that label.
	URL string
	// Language is a code block's, where it names one.
	Language string
}

// Style is a set of ways to show a span.
type Style uint8

// The styles. Quote and CodeBlock cover whole lines.
const (
	Bold Style = 1 << iota
	Italic
	Strike
	Code
	CodeBlock
	Quote
)

// Has reports whether s includes any of the given styles.
func (s Style) Has(styles Style) bool { return s&styles != 0 }

// Literal is text that shows exactly as typed.
func Literal(text string) Text {
	if text == "" {
		return nil
	}
	return Text{{Text: text}}
}

// Formatted reports whether any span has a style or a link.
func (t Text) Formatted() bool {
	return slices.ContainsFunc(t, func(span Span) bool { return span.Style != 0 || span.URL != "" })
}

// Blank reports whether there is nothing to see. Platforms refuse such a text.
func (t Text) Blank() bool { return strings.TrimSpace(t.Plain()) == "" }

// Plain writes the text without styles. A link becomes "label (URL)".
func (t Text) Plain() string {
	var out strings.Builder
	for url, label := range t.Links() {
		out.WriteString(label.String())
		if url != "" {
			out.WriteString(" (" + url + ")")
		}
	}
	return out.String()
}

// String is the spans' text alone, without the targets of links.
func (t Text) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var out strings.Builder
	for _, span := range t {
		out.WriteString(span.Text)
	}
	return out.String()
}

// Links yields each link's URL with its label, and the stretches between links
// with an empty URL.
func (t Text) Links() iter.Seq2[string, Text] {
	return runs(t, func(span Span) string { return span.URL })
}

// Quotes yields the quoted and the unquoted stretches in turn.
func (t Text) Quotes() iter.Seq2[bool, Text] {
	return runs(t, func(span Span) bool { return span.Style.Has(Quote) })
}

// runs groups neighbouring spans that have the same key.
func runs[K comparable](t Text, keyOf func(Span) K) iter.Seq2[K, Text] {
	return func(yield func(K, Text) bool) {
		for rest := t; len(rest) > 0; {
			key, length := keyOf(rest[0]), 1
			for length < len(rest) && keyOf(rest[length]) == key {
				length++
			}
			if !yield(key, rest[:length:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}
