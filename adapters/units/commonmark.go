package units

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/adapters/richtext"
)

// CommonMark writes for a platform that reads every message as CommonMark.
type CommonMark struct{ massMention *regexp.Regexp }

// NewCommonMark takes the words that notify a whole room when they follow an @.
func NewCommonMark(massMentions ...string) CommonMark {
	return CommonMark{regexp.MustCompile(`(?i)((?:^|[^\pL\pN/])@)(` + strings.Join(massMentions, "|") + `)`)}
}

// Layout is for messages of so many code points, markup included, beside a file too.
func (c CommonMark) Layout(limit int) Layout {
	plain := func(text richtext.Text) string { return c.Source(Content{Text: text.Plain()}) }
	fits := richtext.FitsIn(limit, utf8.RuneCountInString, plain, c.markup)
	return Layout{Markup: c.markup, FitsText: fits, FitsCaption: fits}
}

// Source is what to send for a unit's content.
func (c CommonMark) Source(content Content) string {
	return cmp.Or(content.Markup, richtext.EscapeCommonMark(c.mute(content.Text)))
}

func (c CommonMark) markup(text richtext.Text) string {
	if !text.Formatted() {
		return ""
	}
	text = slices.Clone(text)
	for i, span := range text {
		if !span.Style.Has(richtext.Code | richtext.CodeBlock) {
			text[i].Text = c.mute(span.Text)
		}
	}
	return text.CommonMark()
}

// mute puts an invisible character into each mass mention, since a backslash does not stop one.
func (c CommonMark) mute(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return c.massMention.ReplaceAllString(text, "$1\u200b$2")
}

// PlainOrCommonMark is the layout for a platform that takes text as typed, and CommonMark on
// request, in messages of so many code points.
func PlainOrCommonMark(limit int) Layout {
	plain := richtext.FitsIn(limit, utf8.RuneCountInString, richtext.Text.Plain)
	marked := richtext.FitsIn(limit, utf8.RuneCountInString, richtext.Text.CommonMark)
	return Layout{Markup: richtext.Text.CommonMark, FitsText: func(text richtext.Text) bool { return plain(text) && (!text.Formatted() || marked(text)) }}
}
