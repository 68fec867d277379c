package manual_test

import (
	"flag"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/manual"
)

var testFunction = regexp.MustCompile(`(?m)^func ((?:Test|Example|Benchmark|Fuzz)\w*)`)

// sourceOf joins the files of a package that end so, or those of all that a pattern with ... names.
func sourceOf(pkg, ending string) string {
	var source strings.Builder
	folder, deep := strings.CutSuffix(path.Clean(pkg), "/...")
	_ = fs.WalkDir(tree, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != folder && !deep {
			return fs.SkipDir
		}
		if err == nil && strings.HasSuffix(name, ending) {
			text, err := fs.ReadFile(tree, name)
			Expect(err).NotTo(HaveOccurred())
			source.Write(text)
		}
		return err
	})
	return source.String()
}

var wrongGoCommands check = func(page manual.Page) (wrong []string) {
	commands, err := page.Commands("go")
	Expect(err).NotTo(HaveOccurred())
	for _, span := range page.Spans {
		if strings.HasPrefix(span, "go ") {
			inline, err := manual.Calls(span, "go")
			Expect(err).NotTo(HaveOccurred())
			commands = append(commands, inline...)
		}
	}
	for _, words := range commands {
		for _, lacking := range lackingFor(words) {
			wrong = append(wrong, "go "+words[0]+" "+lacking)
		}
	}
	return wrong
}

// lackingFor lists the packages, flags and patterns in a go command that are not there.
func lackingFor(words []string) (lacking []string) {
	isPackage := func(word string) bool { return strings.HasPrefix(word, "./") }
	if words[0] != "test" {
		if at := slices.IndexFunc(words, isPackage); at >= 0 && !strings.Contains(sourceOf(words[at], ".go"), "package main\n") {
			return words[at : at+1]
		}
		return nil
	}
	tests := ""
	for _, pkg := range words {
		if isPackage(pkg) {
			own := sourceOf(pkg, "_test.go")
			if tests += own; own == "" {
				lacking = append(lacking, pkg)
			}
		}
	}
	for i, word := range words {
		if name, isFlag := strings.CutPrefix(word, "-"); isFlag && !isTestFlag(name, tests) {
			lacking = append(lacking, word)
		} else if i > 0 && !selectsSome(words[i-1], word, tests) {
			lacking = append(lacking, words[i-1]+" "+word)
		}
	}
	return lacking
}

// isTestFlag goes by this program's own flags for those of testing, Ginkgo and rapid.
func isTestFlag(name, tests string) bool {
	name, _, _ = strings.Cut(name, "=")
	library, _, _ := strings.Cut(name, ".")
	return slices.Contains([]string{"p", "race", "C"}, name) || flag.Lookup("test."+name) != nil ||
		flag.Lookup(name) != nil && strings.Contains(tests, library) ||
		regexp.MustCompile(`flag\.\w+\("`+regexp.QuoteMeta(name)+`"`).MatchString(tests)
}

// selectsSome reports whether each choice in the value of a flag that filters has something to keep.
func selectsSome(filter, value, tests string) bool {
	var keeps func(choice string) bool
	switch filter {
	case "-run", "-bench":
		value, _, _ = strings.Cut(value, "/")
		keeps = func(choice string) bool {
			return choice == "^$" || slices.ContainsFunc(testFunction.FindAllStringSubmatch(tests, -1), func(name []string) bool {
				return strings.HasPrefix(name[1], "Benchmark") == (filter == "-bench") && regexp.MustCompile(choice).MatchString(name[1])
			})
		}
	case "-ginkgo.focus":
		keeps = func(choice string) bool { return regexp.MustCompile(choice).MatchString(tests) }
	case "-ginkgo.label-filter":
		keeps = func(label string) bool { return label == "NAME" || strings.Contains(tests, `"`+label+`"`) }
	default:
		return true
	}
	choices := strings.FieldsFunc(value, func(r rune) bool { return r == '|' || r == '&' })
	return !slices.ContainsFunc(choices, func(choice string) bool { return !keeps(strings.TrimSpace(choice)) })
}

var _ = Describe("go commands", func() {
	It("name packages, flags, tests and benchmarks that exist", func() {
		Expect(wrongGoCommands.onEveryPage()).To(BeEmpty())
	})

	DescribeTable("are found wrong",
		func(command, mistake string) {
			Expect(wrongGoCommands.on("```sh\n" + command + "\n```")).To(ConsistOf(HaveSuffix(mistake)))
		},
		Entry("by a package", "go test ./gone", "./gone"),
		Entry("by a program", "go run ./reports", "./reports"),
		Entry("by a flag", "CI=1 go test ./reports -update -whole", "-whole"),
		Entry("by a benchmark", "go test ./reports -run '^$' -bench 'HTML|Gone'", "-bench HTML|Gone"),
		Entry("by a label", "sudo -E go test ./reports -ginkgo.label-filter lacking", "lacking"),
	)
})
