package richtext

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// joint is invisible, and lets a marker open or close where CommonMark would show it as typed.
const joint = "\u200b"

var (
	// blockMark is markup only at the start of a line. Its last character is the one to escape.
	blockMark = regexp.MustCompile(`^ *(?:[>#+=-]|\d+[.)])`)
	entity    = regexp.MustCompile(`^&[#\w]{1,32};`)
	// restOfURL follows the scheme, and ends before anything that could be markup.
	restOfURL = regexp.MustCompile(`^//(?:[[:alnum:]]+(?:_+[[:alnum:]]+)*|[./:?=&%#@+,-])+`)
	backticks = regexp.MustCompile("`+")
	inTarget  = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", " ", "%20")
)

// EscapeCommonMark makes text show as typed where CommonMark is read. It leaves URLs as they
// are, since a backslash in one would become part of the link.
func EscapeCommonMark(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		// A short indent is kept only after a line break, since the text may start within a line.
		if strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ") || out.Len() > 0 && line[0] == ' ' {
			out.WriteString("&#" + strconv.Itoa(int(line[0])) + ";")
			line = line[1:]
		} else if mark := len(blockMark.FindString(line)); mark > 0 {
			out.WriteString(line[:mark-1] + `\`)
			line = line[mark-1:]
		}
		escapeInline(&out, line)
	}
	return out.String()
}

func escapeInline(out *strings.Builder, text string) {
	for {
		i := strings.IndexAny(text, "\\*_~|<[]`&:")
		if i < 0 {
			out.WriteString(text)
			return
		}
		out.WriteString(text[:i])
		next := i + 1
		switch {
		case text[i] == ':' && (strings.HasSuffix(text[:i], "http") || strings.HasSuffix(text[:i], "https")):
			next += len(restOfURL.FindString(text[next:]))
		case text[i] != ':' && (text[i] != '&' || entity.MatchString(text[i:])):
			out.WriteByte('\\')
		}
		out.WriteString(text[i:next])
		text = text[next:]
	}
}

// CommonMark writes the text as CommonMark with strikethrough, for a platform that shows a
// line break as one. A chunk of a code block has fences of its own.
func (t Text) CommonMark() string {
	var out strings.Builder
	afterQuote := false
	for quoted, stretch := range t.Quotes() {
		written, atLineStart := stretch.commonLinks(), out.Len() == 0 || strings.HasSuffix(out.String(), "\n")
		// After a list's bullet, the mark would show as typed.
		if quoted && atLineStart {
			lines := strings.TrimRight(written, "\n")
			written = "> " + strings.ReplaceAll(lines, "\n", "\n> ") + written[len(lines):]
		} else if afterQuote && !strings.HasPrefix(written, "\n\n") && !strings.HasSuffix(out.String(), "\n\n") {
			// Only a blank line ends a quote.
			out.WriteString("\n")
		}
		out.WriteString(written)
		afterQuote = quoted
	}
	return out.String()
}

func (t Text) commonLinks() string {
	var out strings.Builder
	for url, label := range t.Links() {
		if written := label.commonStyles(); url == "" {
			out.WriteString(written)
		} else {
			if strings.HasSuffix(out.String(), "!") {
				out.WriteString(joint)
			}
			out.WriteString("[" + written + "](" + inTarget.Replace(url) + ")")
		}
	}
	return out.String()
}

func (t Text) commonStyles() string {
	var out strings.Builder
	for _, span := range t {
		written := span.commonMark()
		if so := out.String(); so != "" && written != "" && strings.ContainsAny(written[:1], "*~`") && strings.ContainsAny(so[len(so)-1:], "*~`") {
			out.WriteString(joint)
		}
		out.WriteString(written)
	}
	return out.String()
}

func (s Span) commonMark() string {
	if s.Style.Has(CodeBlock) {
		fence := fenceFor(s.Text, 3)
		return fence + s.Language + "\n" + s.Text + "\n" + fence
	}
	words := strings.TrimSpace(s.Text)
	if words == "" || !s.Style.Has(Bold|Italic|Strike|Code) {
		return EscapeCommonMark(s.Text)
	}
	before, after, _ := strings.Cut(s.Text, words)
	switch fence := fenceFor(words, 1); {
	case !s.Style.Has(Code):
		words = EscapeCommonMark(words)
	case len(fence) > 1:
		words = fence + " " + words + " " + fence
	default:
		words = fence + words + fence
	}
	if s.Style.Has(Strike) {
		words = between("~~", words)
	}
	if stars := map[Style]string{Italic: "*", Bold: "**", Bold | Italic: "***"}[s.Style&(Bold|Italic)]; stars != "" {
		words = between(stars, words)
	}
	return before + words + after
}

// between keeps punctuation off the markers, which beside a letter would not count as such.
func between(marker, words string) string {
	first, _ := utf8.DecodeRuneInString(words)
	last, _ := utf8.DecodeLastRuneInString(words)
	if unicode.In(first, unicode.P, unicode.S) {
		words = joint + words
	}
	if unicode.In(last, unicode.P, unicode.S) {
		words += joint
	}
	return marker + words + marker
}

// fenceFor is longer than any run of backticks in the code.
func fenceFor(code string, least int) string {
	for _, run := range backticks.FindAllString(code, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
