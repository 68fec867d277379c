package googlechat

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

// construct is one piece of Chat's own markup. Its groups are numbered by the constants below.
var construct = regexp.MustCompile("```((?s).+?)```|`([^`\n]+)`" +
	`|<users/(\w+)>|<(https?://[^<>|\s]+)(?:\|([^<>]+))?>|https?://\S*[^\s*_~]` +
	`|(\*[^\s*](?:[^*\n]*[^\s*])?\*|_[^\s_](?:[^_\n]*[^\s_])?_|~[^\s~](?:[^~\n]*[^\s~])?~)`)

const (
	block = iota + 1
	code
	user
	target
	label
	emphasis
)

// showMarkup gives the visible text, and notes links, forms and mentions on the message. There
// are no escapes, and what does not parse shows as typed.
func showMarkup(m *fake.Message, source string) string {
	if !strings.ContainsAny(source, "*_~`<") {
		return source
	}
	var shown strings.Builder
	done := 0
	for _, at := range construct.FindAllStringSubmatchIndex(source, -1) {
		group := func(n int) string { return source[max(at[2*n], 0):max(at[2*n+1], 0)] }
		text := group(0)
		switch {
		case group(block)+group(code) != "":
			text, m.Forms = group(block)+group(code), m.Forms|fake.FormMarkup
		case group(user) != "":
			text, m.MassMention = "@"+group(user), m.MassMention || group(user) == "all"
		case group(target) != "":
			if text, m.Links = cmp.Or(group(label), group(target)), append(m.Links, group(target)); group(label) != "" {
				m.Forms |= fake.FormMarkup
			}
		case group(emphasis) != "" && standsApart(source[:at[0]], source[at[1]:]):
			m.Forms |= fake.FormMarkup
			text = showMarkup(m, text[1:len(text)-1])
		}
		shown.WriteString(source[done:at[0]] + text)
		done = at[1]
	}
	return shown.String() + source[done:]
}

// standsApart reports whether what lies between two texts is not part of a word.
func standsApart(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return !unicode.In(last, unicode.Letter, unicode.Digit) && !unicode.In(next, unicode.Letter, unicode.Digit)
}
