package telegram

import (
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

const reserved = "_*[]()~`>#+-=|{}.!"

// delimiter is one kind of MarkdownV2 span. Title is its name in errors.
type delimiter struct{ opener, closer, kind, title string }

// Longer openers come first.
var delimiters = []delimiter{
	{fence, fence, pre, "Pre"},
	{"__", "__", "underline", "Underline"},
	{"||", "||", "spoiler", "Spoiler"},
	{"![", "]", customEmoji, "CustomEmoji"},
	{"`", "`", "code", "Code"},
	{"_", "_", "italic", "Italic"},
	{"*", "*", "bold", "Bold"},
	{"~", "~", "strikethrough", "Strikethrough"},
	{"[", "]", textLink, "TextUrl"},
}

type openSpan struct {
	span
	closer, title string
	begin         int
}

type markdownV2Parser struct {
	builder
	source string
	at     int
	open   []openSpan
	// quoted says that a block quotation is among the open spans.
	quoted bool
}

func parseMarkdownV2(source string) (formatted, *fake.Refusal) {
	p := &markdownV2Parser{source: source}
	for p.at < len(source) {
		if refusal := p.step(); refusal != nil {
			return formatted{}, refusal
		}
	}
	if p.quoted {
		if refusal := p.endQuote(); refusal != nil {
			return formatted{}, refusal
		}
	}
	if len(p.open) > 0 {
		return formatted{}, p.unclosed()
	}
	return p.result(), nil
}

func (p *markdownV2Parser) innermost() (s openSpan) {
	if len(p.open) > 0 {
		s = p.open[len(p.open)-1]
	}
	return s
}

func (p *markdownV2Parser) pop() openSpan {
	s := p.innermost()
	p.open = p.open[:len(p.open)-1]
	return s
}

func (p *markdownV2Parser) unclosed() *fake.Refusal {
	return badMarkup("Can't find end of %s entity at byte offset %d", p.innermost().title, p.innermost().begin)
}

// readByte takes the next byte, or the ASCII one that a backslash escapes.
func (p *markdownV2Parser) readByte() byte {
	if rest := p.source[p.at:]; len(rest) > 1 && rest[0] == '\\' && rest[1] > 0 && rest[1] <= '~' {
		p.at++
	}
	p.at++
	return p.source[p.at-1]
}

func (p *markdownV2Parser) step() *fake.Refusal {
	rest, inner := p.source[p.at:], p.innermost()
	inCode := inner.kind == "code" || inner.kind == pre
	switch {
	case rest[0] == '\n' && p.quoted && !inCode && !strings.HasPrefix(rest, "\n>"):
		return p.endQuote()
	case strings.IndexByte(reserved, rest[0]) < 0 || inCode && rest[0] != '`':
		p.WriteByte(p.readByte())
	case inner.closer != "" && strings.HasPrefix(rest, inner.closer) && (inner.closer != "_" || !strings.HasPrefix(rest, "__")):
		return p.closeSpan()
	case rest[0] == '>' && (p.Len() == 0 || strings.HasSuffix(p.String(), "\n")):
		if !p.quoted {
			p.open, p.quoted = append(p.open, openSpan{span: span{kind: "blockquote", start: p.Len()}}), true
		}
		p.at++
	default:
		return p.openSpan(rest)
	}
	return nil
}

func (p *markdownV2Parser) openSpan(rest string) *fake.Refusal {
	i := slices.IndexFunc(delimiters, func(d delimiter) bool { return strings.HasPrefix(rest, d.opener) })
	if i < 0 {
		return badMarkup(`Character '%c' is reserved and must be escaped with the preceding '\'`, rest[0])
	}
	d := delimiters[i]
	s := openSpan{span{kind: d.kind, start: p.Len()}, d.closer, d.title, p.at}
	p.at += len(d.opener)
	if d.kind == pre {
		language, length := readFenceHeader(p.source[p.at:])
		s.argument, p.at = language, p.at+length
	}
	p.open = append(p.open, s)
	return nil
}

func (p *markdownV2Parser) closeSpan() *fake.Refusal {
	s := p.pop()
	p.at += len(s.closer)
	if s.closer == "]" && strings.HasPrefix(p.source[p.at:], "(") {
		p.at++
		begin := p.at
		var target []byte
		for !strings.HasPrefix(p.source[p.at:], ")") {
			if p.at == len(p.source) {
				return badMarkup("Can't find end of a URL at byte offset %d", begin)
			}
			target = append(target, p.readByte())
		}
		p.at++
		s.argument = string(target)
	}
	if s.kind == customEmoji {
		if id, isEmoji := strings.CutPrefix(s.argument, "tg://emoji?id="); isEmoji {
			s.argument = id
		} else if strings.HasPrefix(s.argument, "tg://time?") {
			s.kind = "date_time"
		} else {
			return badMarkup("Custom emoji entity must contain a tg://emoji URL")
		}
	}
	p.finish(s.span)
	return nil
}

// endQuote closes the quotation at the end of its last line. A "||" there makes
// it expandable, and is no spoiler.
func (p *markdownV2Parser) endQuote() *fake.Refusal {
	kind := "blockquote"
	if inner := p.innermost(); inner.kind == "spoiler" && inner.begin == p.at-len("||") {
		p.pop()
		kind = "expandable_blockquote"
	}
	if p.innermost().kind != "blockquote" {
		return p.unclosed()
	}
	p.quoted = false
	p.finish(span{kind: kind, start: p.pop().start})
	return nil
}
