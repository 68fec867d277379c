package slackadapter

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/slack-go/slack/slackutilsx"

	"github.com/conform/conform/adapters/richtext"
)

var escape = slackutilsx.EscapeMessage

// marker finds what could open a style: a backtick, or one of *_~ at the start
// of a word.
var marker = regexp.MustCompile("`|(^|[^\\p{Latin}0-9])[*_~]\\S")

func readsAsMarkup(text string) bool { return marker.MatchString(text) }

// mrkdwn has no way to escape its markers. A text that holds one therefore gets
// no markup at all, and is sent plain rather than garbled.
func mrkdwn(text richtext.Text) string {
	for _, span := range text {
		if clashes(span) {
			return ""
		}
	}
	return writeMrkdwn(text)
}

func clashes(span richtext.Span) bool {
	switch {
	case span.Style.Has(richtext.CodeBlock):
		return strings.Contains(span.Text, "```")
	case span.Style.Has(richtext.Code):
		return strings.Contains(span.Text, "`")
	default:
		return readsAsMarkup(span.Text) || strings.ContainsAny(span.Text, markersOf(span.Style))
	}
}

func writeMrkdwn(text richtext.Text) string {
	var out strings.Builder
	for quoted, stretch := range text.Quotes() {
		if quoted {
			out.WriteString("> ")
		}
		for url, label := range stretch.Links() {
			if url == "" {
				writeSpans(&out, label)
			} else {
				out.WriteString("<" + strings.ReplaceAll(escape(url), "|", "%7C") + "|" + escape(oneLine(label.String())) + ">")
			}
		}
	}
	return out.String()
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", " ") }

func writeSpans(out *strings.Builder, spans richtext.Text) {
	for i, span := range spans {
		if span.Style.Has(richtext.CodeBlock) {
			out.WriteString("```\n" + escape(span.Text) + "\n```")
			continue
		}
		// A style ends with its line, so each line gets markers of its own.
		for rest, more := span.Text, true; more; {
			var line string
			line, rest, more = strings.Cut(rest, "\n")
			next := ""
			if !more && i+1 < len(spans) {
				next = spans[i+1].Text
			}
			writeStyled(out, escape(line), span.Style, next)
			if more && span.Style.Has(richtext.Quote) {
				out.WriteString("\n> ")
			} else if more {
				out.WriteString("\n")
			}
		}
	}
}

// writeStyled leaves a style out where its markers would touch a word on the
// outside, since Slack would show them as they are.
func writeStyled(out *strings.Builder, line string, style richtext.Style, next string) {
	words := strings.TrimSpace(line)
	before, after, _ := strings.Cut(line, words)
	out.WriteString(before)
	left, _ := utf8.DecodeLastRuneInString(out.String())
	right, _ := utf8.DecodeRuneInString(after + next[:min(len(next), utf8.UTFMax)])
	if words != "" && separates(left) && separates(right) {
		for _, mark := range markersOf(style) {
			words = string(mark) + words + string(mark)
		}
	}
	out.WriteString(words + after)
}

// separates reads the error rune as the start or the end of the text.
func separates(r rune) bool {
	return r == utf8.RuneError || unicode.IsSpace(r) || strings.ContainsRune(`.,:;!?()[]"'-`, r)
}

// markersOf lists a style's markers from the innermost to the outermost.
func markersOf(style richtext.Style) (markers string) {
	for i, each := range []richtext.Style{richtext.Code, richtext.Strike, richtext.Italic, richtext.Bold} {
		if style.Has(each) {
			markers += "`~_*"[i : i+1]
		}
	}
	return markers
}
