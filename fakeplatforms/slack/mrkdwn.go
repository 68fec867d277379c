package slack

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

const fence = "```"

var (
	// entities are the only three that Slack decodes.
	entities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")

	// control is a link, a mention or a date, with an optional label.
	control   = regexp.MustCompile(`^<([@#!][^<>|\s]+|!date\^[^<>|\n]+|[[:alpha:]][[:alnum:]+.-]*:[^<>|\s]+)(?:\|([^<>]*))?>`)
	bareURL   = regexp.MustCompile("^https?://[^\\s<>`]*[^\\s<>`*_~]")
	quoteMark = regexp.MustCompile(`^(>>>|>|(&gt;){3}|&gt;) ?`)
	roomName  = regexp.MustCompile(`^@(here|channel|everyone)\b`)
)

// style is how a text is read.
type style struct {
	// plain turns off emphasis, code and quotes. Entities and <…> still count.
	plain bool
	// linkNames makes a mention of a bare @here, @channel or @everyone.
	linkNames bool
}

// mrkdwn renders one text. No markup is an error: what does not parse shows as typed.
type mrkdwn struct {
	style
	message *fake.Message
	shown   strings.Builder
}

// renderMrkdwn gives the visible text, and notes links, forms and mentions on the message.
func renderMrkdwn(message *fake.Message, source string, s style) string {
	if !strings.ContainsAny(source, "*_~`<>&@") {
		return source
	}
	r := &mrkdwn{style: s, message: message}
	for !s.plain {
		before, rest, _ := strings.Cut(source, fence)
		code, after, closed := strings.Cut(rest, fence)
		if !closed || code == "" {
			break
		}
		r.lines(before)
		r.code(code)
		source = after
	}
	r.lines(source)
	return r.shown.String()
}

func (r *mrkdwn) code(text string) {
	r.message.Forms |= fake.FormMarkup
	r.shown.WriteString(entities.Replace(text))
}

func (r *mrkdwn) lines(text string) {
	for line := range strings.Lines(text) {
		if mark := quoteMark.FindString(line); mark != "" && !r.plain {
			r.message.Forms |= fake.FormMarkup
			line = line[len(mark):]
		}
		r.inline(line)
	}
}

func (r *mrkdwn) inline(line string) {
	// Once a marker has no closer, nor has any later one; this keeps a long line linear.
	var unclosed [utf8.RuneSelf]bool
	for at := 0; at < len(line); {
		c, rest := line[at], line[at:]
		length := 0
		switch {
		case c == '&':
			length = r.entity(rest)
		case c == '<':
			length = r.control(rest)
		case c == 'h' && strings.HasPrefix(rest, "http"):
			length = len(bareURL.FindString(rest))
			r.shown.WriteString(entities.Replace(rest[:length]))
		case c == '@' && r.linkNames && !endsInWord(line[:at]) && roomName.MatchString(rest):
			r.message.MassMention = true
		case r.plain:
		case c == '`':
			if length = codeLength(rest); length > 0 {
				r.code(rest[1 : length-1])
			}
		case (c == '*' || c == '_' || c == '~') && !unclosed[c] && opensEmphasis(line, at):
			length = emphasisLength(rest)
			if unclosed[c] = length == 0; length > 0 {
				r.message.Forms |= fake.FormMarkup
				r.inline(rest[1 : length-1])
			}
		}
		if length == 0 {
			r.shown.WriteByte(c)
		}
		at += max(length, 1)
	}
}

// entity and control render what text starts with, and give its length or 0.
func (r *mrkdwn) entity(text string) int {
	for _, entity := range []string{"&amp;", "&lt;", "&gt;"} {
		if strings.HasPrefix(text, entity) {
			r.shown.WriteString(entities.Replace(entity))
			return len(entity)
		}
	}
	return 0
}

func (r *mrkdwn) control(text string) int {
	match := control.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	target, label := entities.Replace(match[1]), entities.Replace(match[2])
	switch command, _, _ := strings.Cut(target, "^"); {
	case command == "!here" || command == "!channel" || command == "!everyone" || command == "!group" || command == "!subteam":
		r.message.MassMention = true
		r.shown.WriteString(cmp.Or(label, "@"+target[1:]))
	case command == "!date":
		r.shown.WriteString(label)
	case target[0] == '!':
		return 0
	case target[0] == '@' || target[0] == '#':
		r.shown.WriteString(target[:1] + cmp.Or(label, target[1:]))
	default:
		r.message.Links = append(r.message.Links, target)
		if label != "" {
			r.message.Forms |= fake.FormMarkup
		}
		r.shown.WriteString(cmp.Or(label, target))
	}
	return len(match[0])
}

// codeLength is the length of the code span that text starts with, or 0.
func codeLength(text string) int {
	if end := strings.IndexByte(text[1:], '`'); end > 0 {
		return end + len("``")
	}
	return 0
}

// opensEmphasis holds for a marker that stands at the start of a word.
func opensEmphasis(line string, at int) bool {
	next, size := utf8.DecodeRuneInString(line[at+1:])
	return size > 0 && !endsInWord(line[:at]) && !unicode.IsSpace(next) && next != rune(line[at])
}

// emphasisLength finds the marker that ends a word and so closes the one that
// text starts with. It gives 0 if there is none.
func emphasisLength(text string) int {
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case '`':
			at += max(codeLength(text[at:])-1, 0)
		case '<':
			at += max(len(control.FindString(text[at:]))-1, 0)
		case text[0]:
			previous, _ := utf8.DecodeLastRuneInString(text[:at])
			if next, _ := utf8.DecodeRuneInString(text[at+1:]); !unicode.IsSpace(previous) && !inWord(next) {
				return at + 1
			}
		}
	}
	return 0
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return inWord(last)
}
