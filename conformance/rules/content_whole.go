package rules

import (
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

var contentWhole = &Rule{
	ID:      "content.whole",
	Promise: "all text, captions and file bytes arrive, and no markup shows that the input lacked",
	Symptom: "An answer is cut off, loses a character between chunks, shows tags, or has a broken file.",
	Cause:   "Text is cut at the limit, split inside a character, escaped twice, or sent as HTML with no parse mode.",
	Fix:     "Split between characters so that the chunks join up to the input, escape once, and render a fallback afresh.",
	check: func(q *inquiry) {
		for _, s := range q.compared {
			if d := s.difference; d != nil && !d.typed {
				cause := "text is cut or changed on its way"
				if markup := s.foreignIn(d.got); markup != "" && markup != "\uFFFD" {
					cause = markupShows
				}
				q.because(cause, d.post.request.Seq).report("White space aside, %q arrived as %q.", d.want, d.got)
			}
			for _, text := range s.between {
				if markup := s.foreignIn(text); markup != "" {
					q.because(markupShows, seqsOf(s.posts[:1])...).report("The user saw %s, which the input did not have.", Excerpt(markup))
				}
			}
			for _, p := range s.strangers {
				q.because("a file's bytes are changed on their way", p.request.Seq).report("The file %s arrived with other bytes than it had.", Excerpt(p.Files[0].Name))
			}
			q.checkLinks(s)
			q.checkFileNames(s)
			if s.difference == nil && len(s.Payloads) == 1 && s.Payloads[0].Format == lifecycle.Markdown && len(s.posts) == 1 && !q.Profile.OneLine {
				q.checkLayout(s, s.Payloads[0], s.posts[0])
			}
		}
	},
}

const markupShows = "markup reaches the reader as text"

// foreignIn is the first markup in text, if the input did not have that.
func (s *send) foreignIn(text string) string {
	if markup := foreignMarkup.FindString(text); markup != "" && !strings.Contains(squeeze(s.source()), markup) {
		return markup
	}
	return ""
}

func (q *inquiry) checkFileNames(s *send) {
	for _, t := range s.seen {
		named := slices.ContainsFunc(t.post.Files, func(f fake.File) bool { return f.Name == t.name })
		if t.file != nil && t.file.Kind == lifecycle.AttachmentFile && len(t.post.Files) > 0 && !named {
			q.because("a file loses its name", t.post.request.Seq).warnIf(true).report("%s arrived as %s.", Excerpt(t.name), Excerpt(t.post.Files[0].Name))
		}
	}
}

// checkLayout looks, in markdown that is one message, at what stands between the runs
// of text: the breaks between blocks, the indentation of code, and markup left over.
func (q *inquiry) checkLayout(s *send, payload crashsim.Payload, p *post) {
	// No-break spaces are how some adapters keep an indent.
	source, all := payload.Text, strings.ReplaceAll(p.Text, "\u00a0", " ")
	shown := all
	for _, run := range payload.Shows {
		run = strings.TrimSpace(run)
		sourceGap, sourceRest, _ := strings.Cut(source, run)
		gap, rest, found := strings.Cut(shown, run)
		switch {
		case !found && strings.Contains(run, "\n  "):
			q.because("a code block loses its line breaks or indentation", p.request.Seq).report("The code %s is not laid out as it was written.", Excerpt(run))
		case !found:
		case strings.Contains(sourceGap, "\n") && !strings.Contains(gap, "\n") && len(shown) < len(all):
			q.because("paragraphs or list items run together", p.request.Seq).report("%s does not begin a line.", Excerpt(run))
		case strings.Contains(sourceGap, "**") && strings.Contains(gap, "*") && s.refusedForms() == 0:
			q.because("markdown's own markup shows", p.request.Seq).warnIf(true).report("The user saw %s beside %s.", Excerpt(gap), Excerpt(run))
		}
		if !found {
			return
		}
		source, shown = sourceRest, rest
	}
}

func (q *inquiry) checkLinks(s *send) {
	if len(q.missing(s)) > 0 {
		return
	}
	for _, payload := range s.Payloads {
		for _, link := range payload.Links {
			if !strings.Contains(s.joined, link) && !slices.ContainsFunc(s.posts, func(p *post) bool { return slices.Contains(p.Links, link) }) {
				q.because("a link loses its address", seqsOf(s.posts[:1])...).warnIf(s.refusedForms() != 0).report("The user has no way to reach %s.", link)
			}
		}
	}
}
