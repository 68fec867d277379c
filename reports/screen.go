package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// width is the column at which prose wraps.
const width = 100

// style is an SGR code.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// screen builds terminal text. All that it is given stays text.
type screen struct {
	strings.Builder
	color bool
}

// Printable spells out each character of text that a terminal would act on, other than a
// line feed. So it does for the marks of a command in a GitHub Actions log: "::" at the
// start of a line, and "##[" anywhere.
func Printable(text string) string {
	var out strings.Builder
	atStart := true
	for i, r := range text {
		switch {
		case atStart && strings.HasPrefix(text[i:], "::"), r == '[' && strings.HasSuffix(text[:i], "##"):
			fmt.Fprintf(&out, `\x%x`, r)
		case r == '\t':
			out.WriteString("    ")
		case r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
		atStart = r == '\n' || atStart && unicode.IsSpace(r)
	}
	return out.String()
}

func oneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }

func (s *screen) put(look style, format string, args ...any) {
	text := oneLine(fmt.Sprintf(format, args...))
	if s.color && look != plain {
		text = "\x1b[" + string(look) + "m" + text + "\x1b[0m"
	}
	s.WriteString(text)
}

func (s *screen) line(look style, format string, args ...any) {
	s.put(look, format, args...)
	s.WriteByte('\n')
}

// blank ends a block, unless one has just ended.
func (s *screen) blank() {
	if !strings.HasSuffix(s.String(), "\n\n") {
		s.WriteByte('\n')
	}
}

// paragraph wraps text after a label, and indents what follows as far.
func (s *screen) paragraph(look style, label, text string) {
	for _, line := range wrap(label, text) {
		s.line(look, "%s", line)
	}
}

// headline is a paragraph whose label alone stands out.
func (s *screen) headline(look style, label, text string) {
	s.put(look, "%s", label)
	for _, line := range wrap(label+"  ", text) {
		s.line(plain, "%s", strings.TrimPrefix(line, label))
	}
}

func wrap(label, text string) (lines []string) {
	words := strings.Split(oneLine(text), " ")
	line := label + words[0]
	for _, word := range words[1:] {
		if utf8.RuneCountInString(line)+utf8.RuneCountInString(word) < width {
			line += " " + word
		} else {
			lines, line = append(lines, line), strings.Repeat(" ", utf8.RuneCountInString(label))+word
		}
	}
	return append(lines, strings.TrimRight(line, " "))
}

// sentence ends text with one full stop. Only our own first words get a capital,
// since another may be a name.
func sentence(text string) string {
	if first, _, _ := strings.Cut(text, " "); slices.Contains([]string{"the", "a", "it", "no"}, first) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
