package telegram

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/conform/conform/fakeplatforms/internal/markuptest"
)

// modes gives, for each parse mode, how a client escapes plain text.
var modes = map[string]func(string) string{
	"HTML":       strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace,
	"Markdown":   backslashing("[_*`[]"),
	"MarkdownV2": backslashing("[][_*()~`>#+=|{}.!\\\\-]"),
}

func backslashing(special string) func(string) string {
	pattern := regexp.MustCompile(special)
	return func(text string) string { return pattern.ReplaceAllString(text, `\$0`) }
}

// shownIn panics if an entity is empty or lies outside the text.
func shownIn(mode string) markuptest.Show {
	return func(text string) string {
		parsed, refusal := source{text: text, mode: mode}.parse(textLimit, textTooLong)
		if refusal != nil {
			return ""
		}
		length := utf16Length(parsed.text)
		for _, entity := range withDetected(parsed.entities(), parsed.text) {
			if entity.Offset < 0 || entity.Length <= 0 || entity.Offset+entity.Length > length {
				panic("a " + entity.Type + " entity does not fit " + parsed.text)
			}
		}
		return parsed.text
	}
}

func FuzzHTML(f *testing.F)       { markuptest.Fuzz(f, shownIn("HTML")) }
func FuzzMarkdown(f *testing.F)   { markuptest.Fuzz(f, shownIn("Markdown")) }
func FuzzMarkdownV2(f *testing.F) { markuptest.Fuzz(f, shownIn("MarkdownV2")) }

// FuzzEscaped checks that text which is escaped for a mode shows as it was, with no formatting.
func FuzzEscaped(f *testing.F) {
	f.Add("a_b *c* [d](e) `f` <g> &amp; \\_ 1.5!\n> ||😀||")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > textLimit {
			return
		}
		for mode, escape := range modes {
			parsed, refusal := source{text: escape(text), mode: mode}.parse(textLimit, textTooLong)
			if refusal != nil || parsed.text != strings.TrimSpace(text) || len(parsed.spans) > 0 {
				t.Errorf("in %s, %q shows as %q with the spans %v, and the refusal %v", mode, escape(text), parsed.text, parsed.spans, refusal)
			}
		}
	})
}

func BenchmarkWorstMarkup(b *testing.B) {
	for mode := range modes {
		b.Run(mode, func(b *testing.B) { markuptest.Worst(b, sourceByteLimit, shownIn(mode)) })
	}
}
