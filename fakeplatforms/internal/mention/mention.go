// Package mention finds the @-words in Markdown, for platforms that read mentions from the text.
package mention

import (
	"regexp"
	"slices"
	"strings"
)

var (
	code   = regexp.MustCompile("(?ms)^```.*?^```|``.+?``|`[^`]+`")
	atWord = regexp.MustCompile(`(?:^|[^\pL\pN@/.-])@([\pL\pN-]+)`)
)

// Any reports whether the source mentions one of the names, which are in lower case, outside
// code. A backslash does not stop a mention.
func Any(source string, names ...string) bool {
	return strings.Contains(source, "@") && slices.ContainsFunc(atWord.FindAllStringSubmatch(code.ReplaceAllString(source, " "), -1),
		func(match []string) bool { return slices.Contains(names, strings.ToLower(match[1])) })
}
