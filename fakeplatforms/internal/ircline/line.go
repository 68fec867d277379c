// Package ircline holds what the fakes that speak IRC share: the form of a line, and what a
// connection remembers. Start at [Parse] and [Session].
package ircline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Tags are the IRCv3 tags before a line.
type Tags = map[string]string

// Line is a line from a client.
type Line struct {
	Tags Tags
	// Command is in upper case.
	Command string
	Params  []string
}

var (
	escaper   = strings.NewReplacer(`\`, `\\`, ";", `\:`, " ", `\s`, "\r", `\r`, "\n", `\n`)
	unescaper = strings.NewReplacer(`\\`, `\`, `\:`, ";", `\s`, " ", `\r`, "\r", `\n`, "\n", `\`, "")
)

// Parse reads a line without its end. A source, which servers ignore, is dropped.
func Parse(frame []byte) (line Line) {
	rest := strings.TrimLeft(string(frame), " ")
	next := func() (word string) {
		word, rest, _ = strings.Cut(rest, " ")
		rest = strings.TrimLeft(rest, " ")
		return word
	}
	if strings.HasPrefix(rest, "@") {
		line.Tags = Tags{}
		for tag := range strings.SplitSeq(next()[1:], ";") {
			name, value, _ := strings.Cut(tag, "=")
			line.Tags[name] = unescaper.Replace(value)
		}
	}
	if strings.HasPrefix(rest, ":") {
		next()
	}
	for line.Command = strings.ToUpper(next()); rest != ""; {
		if trailing, isLast := strings.CutPrefix(rest, ":"); isLast {
			line.Params = append(line.Params, trailing)
			break
		}
		line.Params = append(line.Params, next())
	}
	return line
}

// Param is a parameter, or "" if there are too few.
func (l Line) Param(i int) string {
	if i < len(l.Params) {
		return l.Params[i]
	}
	return ""
}

// Format writes a line from the server, with any tags before it.
func Format(tags Tags, format string, args ...any) (line []byte) {
	separator := '@'
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		line, separator = fmt.Appendf(line, "%c%s=%s", separator, name, escaper.Replace(tags[name])), ';'
	}
	if len(line) > 0 {
		line = append(line, ' ')
	}
	return fmt.Appendf(line, format, args...)
}

// Flatten is text as a client sends it when a line break is pasted in.
func Flatten(text string) string { return lineBreaks.Replace(text) }

var lineBreaks = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ")
