package tlonadapter

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/conform/conform/adapters/richtext"
)

var styles = []struct {
	style richtext.Style
	name  string
}{{richtext.Strike, "strike"}, {richtext.Italic, "italics"}, {richtext.Bold, "bold"}}

// storyOf writes a text as the JSON of a story.
func storyOf(text richtext.Text) string {
	var inlines []any
	for quoted, stretch := range text.Quotes() {
		var written []any
		for url, label := range stretch.Links() {
			written = append(written, inlinesOf(url, label)...)
		}
		if quoted {
			written = []any{object{"blockquote": written}}
		}
		inlines = append(inlines, written...)
	}
	story, _ := json.Marshal([]object{{"inline": inlines}})
	return string(story)
}

func inlinesOf(url string, text richtext.Text) (inlines []any) {
	if url != "" {
		return []any{object{"link": object{"href": url, "content": text.String()}}}
	}
	for _, span := range text {
		written := bodyOf(span)
		for _, s := range styles {
			if span.Style.Has(s.style) {
				written = []any{object{s.name: written}}
			}
		}
		inlines = append(inlines, written...)
	}
	return inlines
}

func bodyOf(span richtext.Span) (inlines []any) {
	if span.Style.Has(richtext.CodeBlock) {
		return []any{object{"code": span.Text}}
	} else if span.Style.Has(richtext.Code) {
		return []any{object{"inline-code": span.Text}}
	}
	for i, line := range strings.Split(span.Text, "\n") {
		if i > 0 {
			inlines = append(inlines, object{"break": nil})
		}
		inlines = append(inlines, line)
	}
	return inlines
}

type memo struct {
	Content []any
	Author  any
	Sent    int64
}

// ship reads the author, which for a bot may be a whole profile.
func (m *memo) ship() string {
	ship, _ := m.Author.(string)
	if profile, isBot := m.Author.(object); isBot {
		ship, _ = profile["ship"].(string)
	}
	return ship
}

// reading is the plain text of a story, and the ships that it mentions.
type reading struct {
	strings.Builder
	ships []string
}

// The parts of a story that hold text, in the order in which they show.
var textKeys = []string{
	"inline", "block", "bold", "italics", "strike", "blockquote", "inline-code", "code", "tag", "ship",
	"link", "task", "header", "content", "listing", "list", "contents", "items", "item",
}

func (r *reading) read(node any) {
	switch node := node.(type) {
	case string:
		r.WriteString(node)
	case []any:
		for _, inner := range node {
			r.read(inner)
		}
	case object:
		if ship, mentions := node["ship"].(string); mentions {
			r.ships = append(r.ships, ship)
		}
		for _, key := range textKeys {
			r.read(node[key])
		}
		if slices.ContainsFunc([]string{"break", "inline", "block", "item"}, func(key string) bool { _, has := node[key]; return has }) {
			r.WriteByte('\n')
		}
	}
}
