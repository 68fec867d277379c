package telegram

import (
	"regexp"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

const fence = "```"

// fenceHeader is what follows an opening fence and does not show: a language,
// if white space ends it, and one line break.
var fenceHeader = regexp.MustCompile("^(?:([^\\s`]+)(?:\r\n|\n\r|[\r\n]|([ \t]))|\r\n|\n\r|[\r\n])?")

func readFenceHeader(rest string) (language string, length int) {
	match := fenceHeader.FindStringSubmatch(rest)
	return match[1], len(match[0]) - len(match[2])
}

var legacyKinds = map[string]string{"*": "bold", "_": "italic", "`": "code", fence: pre, "[": textLink}

// parseMarkdown reads the legacy mode, in which nothing nests and nothing can be
// escaped inside a span.
func parseMarkdown(source string) (formatted, *fake.Refusal) {
	var b builder
	for rest := source; rest != ""; {
		opener := rest[:1]
		if strings.HasPrefix(rest, fence) {
			opener = fence
		}
		if opener == `\` && len(rest) > 1 && legacyKinds[rest[1:2]] != "" {
			b.WriteByte(rest[1])
			rest = rest[2:]
			continue
		}
		s, begin := span{kind: legacyKinds[opener], start: b.Len()}, len(source)-len(rest)
		rest = rest[len(opener):]
		closer := opener
		switch s.kind {
		case "":
			b.WriteString(opener)
			continue
		case textLink:
			closer = "]"
		case pre:
			language, length := readFenceHeader(rest)
			s.argument, rest = language, rest[length:]
		}
		inner, after, closed := strings.Cut(rest, closer)
		if !closed {
			return formatted{}, badMarkup("Can't find end of the entity starting at byte offset %d", begin)
		}
		if rest = after; s.kind == textLink && inner != "" && strings.HasPrefix(rest, "(") {
			s.argument, rest, _ = strings.Cut(rest[1:], ")")
		}
		b.WriteString(inner)
		b.finish(s)
	}
	return b.result(), nil
}
