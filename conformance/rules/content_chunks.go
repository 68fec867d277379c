package rules

import (
	"strings"

	"github.com/rivo/uniseg"
)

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
			if q.Profile.OneLine && strings.Contains(run, "\n") {
				continue
			}
			if first, last := s.postAt(offset), s.postAt(offset+len(whole)-1); first != last && 2*len(run) < longest {
				q.because("a chunk ends inside a link or a short code block", first.request.Seq, last.request.Seq).report("%s is split between two messages.", Excerpt(run))
			}
		}
	}
}
