package rules

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// decoration is what an adapter may add at the edge of a chunk, to show that
// there is more: "(2/3)", an ellipsis, "(continued)".
const decoration = `(?:[(\[]?\d{1,3} ?(?:/|of) ?\d{1,3}[)\]]?|…|\.\.\.|[(\[]cont(?:inued|\.)?[)\]])`

var (
	leadingDecoration  = regexp.MustCompile(`^\s*` + decoration)
	trailingDecoration = regexp.MustCompile(`(?:^|\s)` + decoration + `\s*$|(?:…|\.\.\.)\s*$`)
	fenceLine          = regexp.MustCompile("(?m)^```\\w*$")
	// foreignMarkup is what shows when markup is escaped twice, or sent as plain text.
	foreignMarkup = regexp.MustCompile(`</?[a-z][^<>]{0,200}>|&(?:[a-z]{2,6}|#x?[0-9a-fA-F]{1,6});|\\[[:punct:]]|\x{FFFD}`)
)

// undecorated is a message's text without what chunking may have added.
func undecorated(text string, markdown bool) string {
	const edge = 24
	if markdown && strings.Contains(text, "```") {
		text = fenceLine.ReplaceAllString(text, "")
	}
	text = text[len(leadingDecoration.FindString(text[:min(edge, len(text))])):]
	tail := max(0, len(text)-edge)
	if found := trailingDecoration.FindStringIndex(text[tail:]); found != nil {
		text = text[:tail+found[0]]
	}
	return text
}

// invisible characters are how some adapters keep text from being read as markup.
func invisible(r rune) bool {
	return r == '\u200b' || r == '\u200c' || r == '\u2060' || r == '\ufeff' || r == '\u00ad'
}

// squeeze drops white space, which chunking and rendering are free to change.
func squeeze(text string) string {
	squeezed := make([]byte, 0, len(text))
	for _, r := range text {
		if r > ' ' && r < utf8.RuneSelf {
			squeezed = append(squeezed, byte(r))
		} else if !unicode.IsSpace(r) && !invisible(r) {
			squeezed = utf8.AppendRune(squeezed, r)
		}
	}
	return string(squeezed)
}

// spaced keeps of each run of white space whether it was a space or a line break.
func spaced(text string) string {
	out := make([]byte, 0, len(text))
	var gap byte
	for _, r := range text {
		switch {
		case r == '\n':
			gap = '\n'
		case r == ' ' || r > '~' && unicode.IsSpace(r) || r == '\t' || r == '\r':
			if gap == 0 {
				gap = ' '
			}
		case !invisible(r):
			if gap != 0 && len(out) > 0 {
				out = append(out, gap)
			}
			out, gap = utf8.AppendRune(out, r), 0
		}
	}
	return string(out)
}

// head and tail cut text to at most n bytes of whole characters.
func head(text string, n int) string { return strings.ToValidUTF8(text[:min(n, len(text))], "") }
func tail(text string, n int) string { return strings.ToValidUTF8(text[max(0, len(text)-n):], "") }

// Excerpt quotes the start of a text, for a line of a report.
func Excerpt(text string) string {
	const length = 32
	if utf8.RuneCountInString(head(text, 4*length+4)) <= length {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%.*q…", length, text)
}

func (p *post) String() string {
	if p.Text == "" && len(p.Files) > 0 {
		return "the file " + Excerpt(p.Files[0].Name)
	}
	return Excerpt(p.Text)
}

func (t token) String() string {
	if t.file != nil {
		return "the file " + Excerpt(t.name)
	}
	return fmt.Sprintf("the text at %s in payload %d", t.name, t.payload+1)
}
