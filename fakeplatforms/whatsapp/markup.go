package whatsapp

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// verbatim is what no marker is read in: a block, code in a line, and a URL. A backtick behind a
// zero-width space opens nothing.
var verbatim = regexp.MustCompile("(?s)(\u200b`)|```(.+?)```|`([^`\n]+)`|(https?://[^\\s*~]+[^\\s*~_])")

// show gives what a reader sees of a text. There is no escape: a backslash shows as typed.
func show(text string) string {
	if !strings.ContainsAny(text, "*_~`") {
		return text
	}
	markers, hidden := []byte(text), make([]bool, len(text))
	for _, at := range verbatim.FindAllStringSubmatchIndex(text, -1) {
		from, to := max(at[2], at[4], at[6], at[8]), max(at[3], at[5], at[7], at[9])
		for i := at[0]; i < at[1]; i++ {
			markers[i], hidden[i] = 0, i < from || i >= to
		}
	}
	open := map[byte]int{}
	for i, marker := range markers {
		switch marker {
		case '\n':
			clear(open)
		case '*', '_', '~':
			before, _ := utf8.DecodeLastRuneInString(text[:i])
			after, _ := utf8.DecodeRuneInString(text[i+1:])
			if start, isOpen := open[marker]; isOpen && i > start+1 && !unicode.IsSpace(before) && endsWord(after) {
				hidden[start], hidden[i] = true, true
				delete(open, marker)
			} else if !isOpen && endsWord(before) && !unicode.IsSpace(after) {
				open[marker] = i
			}
		}
	}
	shown := make([]byte, 0, len(text))
	for i := range len(text) {
		if !hidden[i] {
			shown = append(shown, text[i])
		}
	}
	return string(shown)
}

// endsWord also holds for the edge of the text, which decodes as a symbol.
func endsWord(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.P, unicode.S) }
