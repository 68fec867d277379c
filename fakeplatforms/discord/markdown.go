package discord

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

// view is what a reader sees of a message. Discord's markdown is not CommonMark: it keeps
// line breaks and indentation, has no entities, and lets a fence open in mid-line.
type view struct {
	shown strings.Builder
	links []string
	forms fake.Form
	named mentions
	// quotes counts those that are open.
	quotes int
}

// space is white space as JavaScript has it, in which Discord's client is written.
const space = `\s\pZ\x{FEFF}`

var (
	quote      = regexp.MustCompile(`^(?:>>> (?s:.*)|(?:> .*(?:\n|$))+)`)
	quoteMark  = regexp.MustCompile(`(?m)^> `)
	heading    = regexp.MustCompile(`^(?:#{1,3}|-#) +(\S)`)
	bullet     = regexp.MustCompile(`^( *)[-*] +(\S)`)
	escaped    = regexp.MustCompile(`^\\([^0-9A-Za-z\s])`)
	codeBlock  = regexp.MustCompile("(?s)^```(?:[\\w+.#-]+\n)?\n*(.+?)\n*```")
	inlineCode = regexp.MustCompile("(?s)^(?:`` ?(.*?[^`]) ?``|`([^`]+)`)")
	maskedLink = regexp.MustCompile(`^\[((?:\\.|[^\\\[\]])+)\]\(<?(https?://(?:\([^\s()]*\)|[^\s()<>])+)>?\)`)
	address    = regexp.MustCompile(`^(?:<(https?://[^\s>]+)>|(https?://[^` + space + `<]+[^` + space + `<.,:;"')\]]))`)
	mention    = regexp.MustCompile(`^<(@!?|@&|#)(\d+)>`)
	everyone   = regexp.MustCompile(`^@(?:everyone|here)`)
)

func (v *view) endLine() {
	if v.shown.Len() > 0 && !strings.HasSuffix(v.shown.String(), "\n") {
		v.shown.WriteByte('\n')
	}
}

func (v *view) markdown(source string) { v.read(source, true) }

// read takes the marks of a block only at the start of a line, and only if blocks may be there.
func (v *view) read(source string, blocks bool) {
	previous := '\n'
	for rest := source; rest != ""; {
		taken := 0
		if blocks && previous == '\n' {
			taken = v.block(rest)
		}
		if taken == 0 {
			taken = v.inline(rest, previous)
		}
		if taken == 0 {
			_, taken = utf8.DecodeRuneInString(rest)
			v.shown.WriteString(rest[:taken])
		}
		previous, _ = utf8.DecodeLastRuneInString(rest[:taken])
		rest = rest[taken:]
	}
}

// block shows the mark that text starts with, and says how many bytes that took.
func (v *view) block(text string) (taken int) {
	if v.quotes < fake.MaxMarkupDepth && quote.MatchString(text) {
		quoted := quote.FindString(text)
		inner, toTheEnd := strings.CutPrefix(quoted, ">>> ")
		if !toTheEnd {
			inner = quoteMark.ReplaceAllString(quoted, "")
		}
		v.quotes++
		v.markdown(inner)
		v.quotes--
		taken = len(quoted)
	} else if match := heading.FindStringSubmatchIndex(text); match != nil {
		taken = match[2]
	} else if match := bullet.FindStringSubmatchIndex(text); match != nil {
		v.shown.WriteString(text[:match[3]] + "• ")
		taken = match[4]
	} else {
		return 0
	}
	v.forms |= fake.FormMarkup
	return taken
}

// inline shows the markup that text starts with, and says how many bytes that took.
func (v *view) inline(text string, previous rune) int {
	var match []string
	starts := func(pattern *regexp.Regexp) bool {
		match = pattern.FindStringSubmatch(text)
		return match != nil
	}
	switch first := text[0]; {
	case strings.IndexByte("*_~|", first) >= 0:
		return v.styled(text, previous)
	case first == '\\' && starts(escaped):
		v.shown.WriteString(match[1])
	case first == '`' && starts(codeBlock):
		v.forms |= fake.FormMarkup
		v.endLine()
		v.shown.WriteString(match[1])
		if !strings.HasPrefix(text[len(match[0]):], "\n") {
			v.endLine()
		}
	case first == '`' && starts(inlineCode):
		v.forms |= fake.FormMarkup
		v.shown.WriteString(match[1] + match[2])
	case first == '[' && starts(maskedLink):
		v.forms |= fake.FormMarkup
		v.links = append(v.links, match[2])
		v.read(match[1], false)
	case (first == 'h' || first == '<') && starts(address):
		v.links = append(v.links, match[1]+match[2])
		v.shown.WriteString(match[1] + match[2])
	case first == '<' && starts(mention):
		v.mention(match[1], match[2])
	case first == '@' && starts(everyone):
		v.named.everyone = true
		v.shown.WriteString(match[0])
	default:
		return 0
	}
	return len(match[0])
}

func (v *view) mention(sign, id string) {
	v.shown.WriteString(sign[:1] + id)
	ids := &v.named.users
	if sign == "@&" {
		ids = &v.named.roles
	}
	if sign != "#" && !slices.Contains(*ids, id) {
		*ids = append(*ids, id)
	}
}

func (v *view) styled(text string, previous rune) int {
	for _, marker := range []string{"**", "__", "~~", "||", "*", "_"} {
		rest, opens := strings.CutPrefix(text, marker)
		if !opens || marker == "_" && inWord(previous) {
			continue
		}
		if end := closing(rest, marker); end > 0 {
			v.forms |= fake.FormMarkup
			v.read(rest[:end], false)
			return end + 2*len(marker)
		}
	}
	return 0
}

// closing finds the marker that ends a style, or gives 0.
func closing(text, marker string) int {
	if first, _ := utf8.DecodeRuneInString(text); marker == "*" && unicode.IsSpace(first) {
		return 0
	}
	for i := 0; i < len(text); i++ {
		after, isMarker := strings.CutPrefix(text[i:], marker)
		next, _ := utf8.DecodeRuneInString(after)
		switch doubled := isMarker && next == rune(marker[0]); {
		case text[i] == '\\', doubled && len(marker) == 1:
			i++
		case !isMarker || doubled:
		case marker == "_" && inWord(next), marker == "*" && i > 0 && text[i-1] <= ' ':
			return 0
		default:
			return i
		}
	}
	return 0
}

func inWord(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
