package manual

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var (
	// typedLine is a line at a prompt, and recipeLine one in a CI system's YAML.
	typedLine  = regexp.MustCompile(`(?m)^\$ (.*)$`)
	recipeLine = regexp.MustCompile(`(?m)^ *(?:- )?((?:conform|go) .*)$`)
)

// Commands gives the arguments of each call of a program in the page's blocks, as a shell passes them.
// Globs stay as they are, and every variable holds 1.
func (p Page) Commands(program string) ([][]string, error) {
	var script strings.Builder
	for _, block := range p.Blocks {
		if block.Language == "sh" {
			script.WriteString(block.Text)
		} else if line := map[string]*regexp.Regexp{"console": typedLine, "yaml": recipeLine}[block.Language]; line != nil {
			for _, match := range line.FindAllStringSubmatch(block.Text, -1) {
				script.WriteString(match[1] + "\n")
			}
		}
	}
	calls, err := Calls(script.String(), program)
	if err != nil {
		return nil, fmt.Errorf("the commands of %s: %w", p.Name, err)
	}
	return calls, nil
}

// Calls is [Page.Commands] for a script. The program may stand behind another, as behind sudo.
func Calls(script, program string) (calls [][]string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	shell := &expand.Config{Env: expand.FuncEnviron(func(name string) string {
		if name == "IFS" {
			return ""
		}
		return "1"
	})}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		at := 0
		if slices.Contains([]string{"sudo", "/usr/bin/time"}, call.Args[0].Lit()) {
			at = max(0, slices.IndexFunc(call.Args, func(word *syntax.Word) bool { return word.Lit() == program }))
		}
		if call.Args[at].Lit() == program {
			words, wrong := expand.Fields(shell, call.Args[at+1:]...)
			calls, err = append(calls, words), cmp.Or(err, wrong)
		}
		return true
	})
	return calls, err
}
