package slackadapter

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/slack-go/slack/slackutilsx"

	"github.com/conform/conform/adapters/richtext"
)

const fence = "```"

var escape = slackutilsx.EscapeMessage

// marker finds what could open a style: a backtick, or one of *_~ at the start
// of a word.
var marker = regexp.MustCompile("`|(^|[^\\p{Latin}0-9])[*_~]\\S")

func readsAsMarkup(text string) bool { return marker.MatchString(text) }

// mrkdwn has no way to escape its markers. A text that holds one therefore gets
// no markup at all, and is sent plain rather than garbled.
func mrkdwn(text richtext.Text) string {
	var prose strings.Builder
	for _, span := range text {
		if holdsOwnMarker(span) {
			return ""
		}
		if span.URL != "" || span.Style.Has(richtext.Code|richtext.CodeBlock) {
			// Markers are inert inside a link or code, and may open right after one.
			span.Text = "()"
		}
		prose.WriteString(span.Text)
	}
	if readsAsMarkup(prose.String()) {
		return ""
	}
	return writeMrkdwn(text)
}

func holdsOwnMarker(span richtext.Span) bool {
	if span.Style.Has(richtext.CodeBlock) {
		return strings.Contains(span.Text, fence)
	}
	return strings.ContainsAny(span.Text, markersOf(span.Style))
}

func writeMrkdwn(text richtext.Text) string {
	var out strings.Builder
	for quoted, stretch := range text.Quotes() {
		// After a list's bullet, the mark would show as typed.
		if quoted && (out.Len() == 0 || strings.HasSuffix(out.String(), "\n")) {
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
			out.WriteString(fence + "\n" + escape(span.Text) + "\n" + fence)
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

// writeStyled leaves emphasis out where its markers would touch a word on the
// outside, since Slack would show them as they are.
func writeStyled(out *strings.Builder, line string, style richtext.Style, next string) {
	words := strings.TrimSpace(line)
	before, after, _ := strings.Cut(line, words)
	out.WriteString(before)
	left, _ := utf8.DecodeLastRuneInString(out.String())
	right, _ := utf8.DecodeRuneInString(after + next[:min(len(next), utf8.UTFMax)])
	if !separates(left) || !separates(right) {
		style &= richtext.Code
	}
	if words != "" {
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
