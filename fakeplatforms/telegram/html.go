package telegram

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

// Telegram's HTML is a strict subset with errors of its own, which a forgiving
// HTML5 tokenizer would hide.

const spaces = " \t\r\n\v"

var tagKinds = map[string]string{
	"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underline", "ins": "underline",
	"s": "strikethrough", "strike": "strikethrough", "del": "strikethrough", "span": "spoiler", "tg-spoiler": "spoiler",
	"a": textLink, "code": "code", "pre": pre, "blockquote": "blockquote", "tg-emoji": customEmoji, "tg-time": "date_time",
}

var (
	namedCharacters    = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"'}
	characterReference = regexp.MustCompile(`&(#x[[:xdigit:]]+|#\d+|[[:alpha:]]+);?`)
	attributePattern   = regexp.MustCompile(`^([^\s=>]*)(?:\s*=\s*("[^"]*"?|'[^']*'?|[^\s>]*))?`)
	nameToken          = regexp.MustCompile(`^[[:alnum:].-]*$`)
)

type openTag struct {
	span
	name string
}

type htmlParser struct {
	builder
	source string
	at     int
	open   []openTag
}

func parseHTML(source string) (formatted, *fake.Refusal) {
	p := &htmlParser{source: source}
	for {
		p.WriteString(decodeReferences(p.readUntil("<")))
		if p.atEnd() {
			break
		}
		read := p.readStartTag
		if strings.HasPrefix(source[p.at:], "</") {
			read = p.readEndTag
		}
		if refusal := read(p.at); refusal != nil {
			return formatted{}, refusal
		}
	}
	if len(p.open) > 0 {
		return formatted{}, badMarkup("Can't find end tag corresponding to start tag %q", p.open[len(p.open)-1].name)
	}
	if !utf8.ValidString(p.String()) {
		return formatted{}, badMarkup("Text contains invalid Unicode characters after decoding HTML entities, check for unmatched surrogate code units")
	}
	return p.result(), nil
}

// decodeReferences leaves an unknown reference as it is, and makes invalid
// UTF-8 of a surrogate.
func decodeReferences(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return characterReference.ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "&;")
		code := int64(namedCharacters[name])
		if digits, isHex := strings.CutPrefix(name, "#x"); isHex {
			code, _ = strconv.ParseInt(digits, 16, 32)
		} else if name[0] == '#' {
			code, _ = strconv.ParseInt(name[1:], 10, 32)
		}
		switch {
		case code == 0 || code >= utf8.MaxRune:
			return reference
		case utf16.IsSurrogate(rune(code)):
			return "\xff"
		default:
			return string(rune(code))
		}
	})
}

func (p *htmlParser) atEnd() bool { return p.at == len(p.source) }

func (p *htmlParser) readUntil(stops string) string {
	text := p.source[p.at:]
	if end := strings.IndexAny(text, stops); end >= 0 {
		text = text[:end]
	}
	p.at += len(text)
	return text
}

// readTagEnd passes white space, and then the ">" if that is next.
func (p *htmlParser) readTagEnd() bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(p.source[p.at:], spaces), ">")
	p.at = len(p.source) - len(rest)
	return found
}

func (p *htmlParser) readStartTag(begin int) *fake.Refusal {
	p.at += len("<")
	name := strings.ToLower(p.readUntil(spaces + ">"))
	tag := openTag{span{kind: tagKinds[name], start: p.Len()}, name}
	if tag.kind == "" && !p.atEnd() {
		return badMarkup(`Unsupported start tag "%s" at byte offset %d`, name, begin)
	}
	attributes := map[string]string{}
	for !p.readTagEnd() {
		if p.atEnd() {
			return badMarkup("Unclosed start tag at byte offset %d", begin)
		}
		match := attributePattern.FindStringSubmatch(p.source[p.at:])
		key, value := match[1], match[2]
		p.at += len(match[0])
		switch {
		case key == "":
			return badMarkup("Empty attribute name in the tag %q at byte offset %d", name, begin)
		case strings.IndexAny(value, `"'`) == 0:
			attributes[key] = decodeReferences(strings.TrimSuffix(value[1:], value[:1]))
		case nameToken.MatchString(value):
			attributes[key] = strings.ToLower(value)
		default:
			return badMarkup("Unexpected end of name token at byte offset %d", p.at-len(value))
		}
	}
	if name == "span" && attributes["class"] != "tg-spoiler" {
		return badMarkup(`Tag "span" must have class "tg-spoiler" at byte offset %d`, begin)
	}
	p.push(tag, attributes)
	return nil
}

func (p *htmlParser) push(tag openTag, attributes map[string]string) {
	switch tag.name {
	case "a":
		tag.argument = attributes["href"]
	case "tg-emoji":
		tag.argument = attributes["emoji-id"]
	case "blockquote":
		if _, expandable := attributes["expandable"]; expandable {
			tag.kind = "expandable_blockquote"
		}
	case "code":
		// Code in a pre only names its language.
		if last := len(p.open) - 1; last >= 0 && p.open[last].kind == pre {
			p.open[last].argument, tag.kind = strings.TrimPrefix(attributes["class"], "language-"), ""
		}
	}
	p.open = append(p.open, tag)
}

func (p *htmlParser) readEndTag(begin int) *fake.Refusal {
	if len(p.open) == 0 {
		return badMarkup("Unexpected end tag at byte offset %d", begin)
	}
	p.at += len("</")
	name, tag := strings.ToLower(p.readUntil(spaces+">")), p.open[len(p.open)-1]
	switch {
	case !p.readTagEnd():
		return badMarkup("Unclosed end tag at byte offset %d", begin)
	case name != "" && name != tag.name:
		return badMarkup(`Unmatched end tag at byte offset %d, expected "</%s>", found "</%s>"`, begin, tag.name, name)
	case tag.kind == customEmoji && number(tag.argument) == 0:
		return badMarkup("Invalid custom emoji identifier specified")
	case tag.kind != "":
		p.finish(tag.span)
	}
	p.open = p.open[:len(p.open)-1]
	return nil
}
