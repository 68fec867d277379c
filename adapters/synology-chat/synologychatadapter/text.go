package synologychatadapter

import (
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
)

// maxText, in code points, is what clients have found safe. Synology states no limit.
const maxText = 2000

var (
	fits   = richtext.FitsIn(maxText, utf8.RuneCountInString, markup, func(text richtext.Text) string { return escape(text.Plain()) })
	layout = units.Layout{Markup: markup, FitsText: fits, FitsCaption: fits}

	// escape puts an invisible character where a link would start, since Chat has no escapes.
	escape   = strings.NewReplacer("<http", "<\u200bhttp").Replace
	inTarget = strings.NewReplacer("<", "%3C", ">", "%3E", "|", "%7C", " ", "%20").Replace
)

// markup writes links, which are the only formatting that Synology documents.
func markup(text richtext.Text) string {
	var out strings.Builder
	for url, label := range text.Links() {
		if strings.HasPrefix(url, "http") && !strings.ContainsAny(label.String(), "<>") {
			out.WriteString("<" + inTarget(url) + "|" + label.String() + ">")
		} else {
			out.WriteString(escape(label.Plain()))
		}
	}
	return out.String()
}
