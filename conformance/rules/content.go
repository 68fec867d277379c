package rules

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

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
				q.because("text is cut or changed on its way", d.post.request.Seq).report("White space aside, %q arrived as %q.", d.want, d.got)
			}
			for _, text := range s.between {
				if markup := foreignMarkup.FindString(text); markup != "" && !strings.Contains(squeeze(s.source()), markup) {
					q.because("markup reaches the reader as text", seqsOf(s.posts[:1])...).report("The user saw %s, which the input did not have.", Excerpt(markup))
				}
			}
			for _, p := range s.strangers {
				q.because("a file's bytes are changed on their way", p.request.Seq).report("The file %s arrived with other bytes than it had.", Excerpt(p.Files[0].Name))
			}
			q.checkLinks(s)
			q.checkFileNames(s)
			if s.difference == nil && len(s.Payloads) == 1 && s.Payloads[0].Format == lifecycle.Markdown && len(s.posts) == 1 {
				q.checkLayout(s, s.Payloads[0], s.posts[0])
			}
		}
	},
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
	source, shown := payload.Text, p.Text
	for _, run := range payload.Shows {
		sourceGap, sourceRest, _ := strings.Cut(source, run)
		gap, rest, found := strings.Cut(shown, run)
		switch {
		case !found && strings.Contains(run, "\n  "):
			q.because("a code block loses its line breaks or indentation", p.request.Seq).report("The code %s is not laid out as it was written.", Excerpt(run))
		case !found:
		case strings.Contains(sourceGap, "\n") && !strings.Contains(gap, "\n") && len(shown) < len(p.Text):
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

var contentStaysText = &Rule{
	ID:      "content.stays-text",
	Promise: "plain text shows as typed, and no text becomes a mass mention or a command",
	Symptom: "Characters vanish or turn into formatting, or a whole room is pinged.",
	Cause:   "Text goes out unescaped, or with the platform's markup left on.",
	Fix:     "Escape the platform's reserved characters on every path, captions too, and turn markup off for plain text.",
	check: func(q *inquiry) {
		q.eachPost(func(s *send, p *post) {
			if p.MassMention {
				q.because("text becomes a mention of the whole room", p.request.Seq).report("%s notified everyone in the chat.", p)
			}
		})
		for _, s := range q.compared {
			if d := s.difference; d == nil {
				q.checkSpacing(s)
			} else if d.typed {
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
	for _, p := range s.posts {
		shown := spaced(undecorated(p.Text, false))
		// A message with something added to it cannot be laid over the input.
		if !strings.Contains(typed, shown) && strings.Contains(squeeze(typed), squeeze(shown)) {
			q.because("the spaces or line breaks of plain text are changed", p.request.Seq).report("%s does not have the spaces and line breaks that were typed.", p)
		} else if strings.Contains(s.Payloads[0].Text, "\n  ") && len(s.posts) == 1 && !strings.Contains(p.Text, "\n  ") {
			q.because("plain text loses its indentation", p.request.Seq).warnIf(true).report("%s has no indented line.", p)
		}
	}
}

var contentChunks = &Rule{
	ID:      "content.chunks",
	Should:  true,
	Promise: "no chunk splits a grapheme, link or code block where it could have split elsewhere",
	Symptom: "An emoji falls apart, a link is dead, or a code block is torn in two.",
	Cause:   "Text is cut at a fixed length.",
	Fix:     "Prefer a paragraph, then a line, then a space, and last a grapheme boundary.",
	check: func(q *inquiry) {
		for _, s := range q.compared {
			if s.difference != nil || len(s.posts) < 2 {
				continue
			}
			for i, next := range s.posts[1:] {
				const reach = 64
				end, start := tail(s.posts[i].Text, reach), head(next.Text, reach)
				clusters := uniseg.GraphemeClusterCount
				if clusters(end+start) < clusters(end)+clusters(start) {
					q.because("a chunk ends inside a grapheme", s.posts[i].request.Seq, next.request.Seq).report("One character that a reader sees is split between two messages.")
				}
			}
			q.checkUnbroken(s)
		}
	},
}

func (q *inquiry) checkUnbroken(s *send) {
	longest, offset := 0, 0
	for _, p := range s.posts {
		longest = max(longest, len(p.Text))
	}
	for _, payload := range s.Payloads {
		for _, run := range payload.Unbroken {
			whole := squeeze(run)
			offset += max(0, strings.Index(s.joined[offset:], whole))
			if first, last := s.postAt(offset), s.postAt(offset+len(whole)-1); first != last && 2*len(run) < longest {
				q.because("a chunk ends inside a link or a short code block", first.request.Seq, last.request.Seq).report("%s is split between two messages.", Excerpt(run))
			}
		}
	}
}
