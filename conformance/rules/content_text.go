package rules

import (
	"strings"

	"github.com/conform/conform/lifecycle"
)

var contentStaysText = &Rule{
	ID:      "content.stays-text",
	Promise: "plain text shows as typed, and no text becomes a mass mention or a command",
	Symptom: "Characters vanish or turn into formatting, or a whole room is pinged.",
	Cause:   "Text goes out unescaped, or with the platform's markup left on.",
	Fix:     "Escape the platform's reserved characters on every path, captions too, and turn markup off for plain text.",
	check: func(q *inquiry) {
		q.eachPost(func(s *send, p *post) {
			if p.MassMention && q.canStayText(s) {
				q.because("text becomes a mention of the whole room", p.request.Seq).report("%s notified everyone in the chat.", p)
			}
		})
		for _, s := range q.compared {
			if d := s.difference; d == nil {
				q.checkSpacing(s)
			} else if d.typed && q.canStayText(s) {
				q.because("plain text is read as markup, or escaped twice", d.post.request.Seq).report("White space aside, %q shows as %q.", d.want, d.got)
			}
		}
	},
}

// checkSpacing looks, inside each message, for the white space that compare ignores.
func (q *inquiry) checkSpacing(s *send) {
	if len(s.Payloads) != 1 || s.Payloads[0].Format != lifecycle.Plain {
		return
	}
	typed := spaced(s.Payloads[0].Text)
	if q.Profile.OneLine {
		typed = strings.ReplaceAll(typed, "\n", " ")
	}
	for _, p := range s.posts {
		shown := spaced(undecorated(p.Text, false))
		// A message with something added to it cannot be laid over the input.
		if !strings.Contains(typed, shown) && strings.Contains(squeeze(typed), squeeze(shown)) {
			q.because("the spaces or line breaks of plain text are changed", p.request.Seq).report("%s does not have the spaces and line breaks that were typed.", p)
		} else if strings.Contains(s.Payloads[0].Text, "\n  ") && len(s.posts) == 1 && !q.Profile.OneLine && q.canStayText(s) && !strings.Contains(p.Text, "\n  ") {
			q.because("plain text loses its indentation", p.request.Seq).warnIf(true).report("%s has no indented line.", p)
		}
	}
}
