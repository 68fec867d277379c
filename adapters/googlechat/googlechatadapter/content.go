package googlechatadapter

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
)

// maxText, in code points, leaves room for buttons in 32,000 bytes.
const maxText = 7000

var (
	fits   = richtext.FitsIn(maxText, utf8.RuneCountInString, markdown, func(text richtext.Text) string { return literal(text.Plain()) })
	layout = units.Layout{Markup: markdown, FitsText: fits, FitsCard: fits}

	// Chat's Markdown joins lines that do not end in two spaces.
	keepBreaks = strings.NewReplacer("\n\n", "\n\n", "\n", "  \n").Replace
)

// All text goes as Markdown, since Chat's own markup has no escapes.
func literal(text string) string { return keepBreaks(richtext.EscapeCommonMark(text)) }

func markdown(text richtext.Text) string {
	if !text.Formatted() {
		return ""
	}
	text = slices.Clone(text)
	for i, span := range text {
		if !span.Style.Has(richtext.CodeBlock) {
			text[i].Text = keepBreaks(span.Text)
		}
	}
	return text.CommonMark()
}

type object = map[string]any

func bodyOf(content units.Content) object {
	body := object{"text": cmp.Or(content.Markup, literal(content.Text)), "markupSyntax": "MARKUP_SYNTAX_MARKDOWN"}
	var buttons []object
	for _, button := range content.Buttons {
		onClick := object{"openLink": object{"url": button.URL}}
		if button.URL == "" {
			onClick = object{"action": object{"function": button.Value}}
		}
		buttons = append(buttons, object{"text": button.Label, "onClick": onClick})
	}
	if len(buttons) > 0 {
		body["accessoryWidgets"] = []object{{"buttonList": object{"buttons": buttons}}}
	}
	return body
}
