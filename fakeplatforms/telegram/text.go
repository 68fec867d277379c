package telegram

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// source is text as a request gives it.
type source struct {
	text, mode, entities string
	// loneSurrogate marks half a pair in JSON, which decoding has hidden.
	loneSurrogate bool
}

func sourceIn(call *fake.Call, text, entities string) source {
	params := call.Params()
	s := source{text: params.Get(text), mode: params.Get("parse_mode"), entities: params.Get(entities)}
	if params.JSON && strings.Contains(s.text, string(utf8.RuneError)) {
		s.loneSurrogate = hasLoneSurrogate(gjson.GetBytes(call.Body, text).Raw)
	}
	return s
}

func sourceOf(fields gjson.Result, text, mode, entities string) source {
	value := fields.Get(text)
	return source{value.String(), fields.Get(mode).String(), fields.Get(entities).Raw, hasLoneSurrogate(value.Raw)}
}

// jsonEscape matches one escape of a JSON string, and captures an unpaired surrogate.
var jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

func hasLoneSurrogate(json string) bool {
	for _, escape := range jsonEscape.FindAllStringSubmatch(json, -1) {
		if escape[1] != "" {
			return true
		}
	}
	return false
}

// parse gives the text as it shows, or tooLong if that is over limit.
func (s source) parse(limit int, tooLong *fake.Refusal) (text formatted, refusal *fake.Refusal) {
	if len(s.text) > sourceByteLimit {
		return text, sourceTooLong
	}
	if s.loneSurrogate || !utf8.ValidString(s.text) {
		return text, notUTF8
	}
	switch mode := strings.ToLower(s.mode); {
	case s.text == "":
	case mode == "" || mode == "none":
		text, refusal = applyEntities(s.text, s.entities)
	case mode == "html":
		text, refusal = parseHTML(s.text)
	case mode == "markdownv2":
		text, refusal = parseMarkdownV2(s.text)
	case mode == "markdown":
		text, refusal = parseMarkdown(s.text)
	default:
		refusal = invalid("unsupported parse_mode")
	}
	if text = text.trimmed(); refusal == nil && longerThan(text.text, limit) {
		refusal = tooLong
	}
	return text, refusal
}

// The kinds of span that take an argument: a URL, a user id, an emoji id and a language.
const (
	textLink    = "text_link"
	textMention = "text_mention"
	customEmoji = "custom_emoji"
	pre         = "pre"
)

// span is one piece of formatting. Kind is its entity type; start and end are in bytes.
type span struct {
	kind, argument string
	start, end     int
}

// formatted is text with its markup taken out.
type formatted struct {
	text  string
	spans []span
}

// trimmed drops outer white space, but for any that a span starts with.
func (f formatted) trimmed() formatted {
	end := len(strings.TrimRightFunc(f.text, unicode.IsSpace))
	start := end - len(strings.TrimLeftFunc(f.text[:end], unicode.IsSpace))
	for _, s := range f.spans {
		start = min(start, s.start)
	}
	result := formatted{text: f.text[start:end]}
	for _, s := range f.spans {
		if s.start, s.end = s.start-start, min(s.end, end)-start; s.start < s.end {
			result.spans = append(result.spans, s)
		}
	}
	return result
}

// builder collects what a markup parser has read so far.
type builder struct {
	strings.Builder
	spans []span
}

// finish ends a span at the end of the text. A link without a target points at
// its own label, and one with a bad target is left as plain text.
func (b *builder) finish(s span) {
	s.end = b.Len()
	if s.kind == textLink {
		if s.argument == "" {
			s.argument = b.String()[s.start:]
		}
		if id, isUser := strings.CutPrefix(s.argument, "tg://user?id="); isUser {
			s.kind, s.argument = textMention, id
		} else if !isLink(s.argument) {
			return
		}
	}
	b.spans = append(b.spans, s)
}

func (b *builder) result() formatted { return formatted{b.String(), b.spans} }

// isLink reports whether Telegram takes target for a URL. It supplies a missing
// scheme, and wants a dot in a web host.
func isLink(target string) bool {
	scheme, rest, hasScheme := strings.Cut(target, "://")
	if !hasScheme || strings.ContainsAny(scheme, "/?#") {
		scheme, rest = "http", target
	}
	switch strings.ToLower(scheme) {
	case "tg", "ton", "tonsite":
		return true
	case "http", "https":
		if end := strings.IndexAny(rest, "/?#"); end >= 0 {
			rest = rest[:end]
		}
		parsed, err := url.Parse("//" + rest)
		return err == nil && strings.ContainsAny(parsed.Hostname(), ".:")
	default:
		return false
	}
}
