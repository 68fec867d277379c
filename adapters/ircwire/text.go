package ircwire

import (
	"slices"
	"strings"
	"unicode"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// Policy is all that is possible where nothing is acknowledged or sent again.
var Policy = lifecycle.AckPolicy{Kind: lifecycle.AckImmediate, Reason: "platform-contract"}

// lineOf is the line that a unit sends. Its error is a *lifecycle.Failure.
func lineOf(unit lifecycle.Unit) (string, error) {
	content, err := units.Read(unit)
	if content.File != nil {
		return "", units.Invalid("a file cannot be sent: put its address in the text")
	}
	return oneLine(content.Text), err
}

// Layout holds a message to a limit, as size counts it.
func Layout(limit int, size func(string) int) units.Layout {
	return units.Layout{FitsText: richtext.FitsIn(limit, size, richtext.Text.Plain)}
}

// oneLine turns line breaks and other control characters into spaces: on the wire they would
// start a command, or a style. A message for each line would meet any server's limit on floods.
func oneLine(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

// IsChannel tells a channel's name from a nick.
func IsChannel(target string) bool { return len(target) > 1 && (target[0] == '#' || target[0] == '&') }

// Mentions reports whether the nick is a word of the text.
func Mentions(text, nick string) bool {
	endsWord := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_[]{}|^`\\", r)
	}
	return slices.ContainsFunc(strings.FieldsFunc(text, endsWord), func(word string) bool { return strings.EqualFold(word, nick) })
}
