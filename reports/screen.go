package reports

import (
	"fmt"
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

// Printable spells out each character of text that a terminal would act on,
// other than a line feed.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			out.WriteString("    ")
		case r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (s *screen) put(look style, format string, args ...any) {
	text := strings.ReplaceAll(Printable(fmt.Sprintf(format, args...)), "\n", `\n`)
	if s.color && look != plain {
		text = "\x1b[" + string(look) + "m" + text + "\x1b[0m"
	}
	s.WriteString(text)
}

func (s *screen) line(look style, format string, args ...any) {
	s.put(look, format, args...)
	s.WriteByte('\n')
}

func (s *screen) blank() { s.WriteByte('\n') }

// paragraph wraps text after a label, and indents what follows as far.
func (s *screen) paragraph(look style, label, text string) {
	line, indent, started := label, strings.Repeat(" ", utf8.RuneCountInString(label)), false
	for word := range strings.SplitSeq(text, " ") {
		if started && utf8.RuneCountInString(line+word) >= width {
			s.line(look, "%s", line)
			line, started = indent, false
		}
		if started {
			line += " "
		}
		line, started = line+word, true
	}
	s.line(look, "%s", line)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
