package layers_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const module = "github.com/conform/conform/"

var judging = []string{"conformance", "scenarios", "crashsim", "lifecycle", "fakeplatforms", "reports", "internal"}

// mayImport lists what each folder may import of ours, beside its own packages. A package goes by
// the longest row that it is under.
var mayImport = map[string][]string{
	"lifecycle":               {},
	"fakeplatforms":           {},
	"examples":                {},
	"examples/bot":            {"adapters", "lifecycle"},
	"internal":                {},
	"internal/qatest":         {"crashsim", "lifecycle"},
	"reports":                 {"internal"},
	"protocol":                {"lifecycle", "internal"},
	"crashsim":                {"lifecycle", "fakeplatforms", "internal"},
	"scenarios":               {"crashsim", "lifecycle", "fakeplatforms"},
	"launcher":                {"protocol", "crashsim", "lifecycle", "fakeplatforms", "examples", "internal"},
	"conformance":             judging,
	"conformance/rules":       {"scenarios", "crashsim", "lifecycle", "fakeplatforms"},
	"conformance/conformtest": append(slices.Clip(judging), "launcher"),
	"cmd":                     append(slices.Clip(judging), "launcher", "protocol"),
	"adapters":                {"lifecycle", "protocol"},
}

// heavy lists the libraries that only some packages may bring into a user's build, directly or not.
var heavy = map[string][]string{
	"github.com/onsi/ginkgo":    {"conformance/conformspec", "fakeplatforms/internal/rig"},
	"github.com/onsi/gomega":    {"fakeplatforms/matchers", "fakeplatforms/internal/rig"},
	"github.com/testcontainers": {"launcher/container", "cmd"},
	"github.com/moby":           {"launcher/container", "cmd"},
}

func TestLayers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "layers")
}

var _ = Describe("imports", func() {
	It("go the way that docs/architecture.md says", func() {
		Expect(importsIn(os.DirFS("../..")).breaches()).To(BeEmpty())
	})

	DescribeTable("are refused",
		func(folder, imported, breach string) {
			file := func(imported string) *fstest.MapFile {
				return &fstest.MapFile{Data: fmt.Appendf(nil, "package p\nimport %q", imported)}
			}
			tree := fstest.MapFS{folder + "/a.go": file(imported), "launcher/container/a.go": file("github.com/testcontainers/testcontainers-go")}
			Expect(importsIn(tree).breaches()).To(ConsistOf(ContainSubstring(breach)))
		},
		Entry("against the direction", "lifecycle/turn", module+"crashsim", "lifecycle/turn imports crashsim"),
		Entry("of a heavy library through a package of ours", "launcher", module+"launcher/container", "launcher brings in github.com/testcontainers"),
		Entry("in a folder with no row", "util", "fmt", "util is in no layer"),
	)
})

// graph holds the imports of each folder, for every system and without its tests.
type graph map[string][]string

// importsIn reads the files itself, since the cache of go test would not see what go list reads.
func importsIn(tree fs.FS) graph {
	g := graph{}
	Expect(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		for _, spec := range file.Imports {
			if folder, imported := path.Dir(name), strings.Trim(spec.Path.Value, `"`); !slices.Contains(g[folder], imported) {
				g[folder] = append(g[folder], imported)
			}
		}
		return err
	})).To(Succeed())
	return g
}

func (g graph) breaches() (found []string) {
	for _, folder := range slices.Sorted(maps.Keys(g)) {
		layer := layerOf(folder)
		if layer == "." {
			found = append(found, folder+" is in no layer: give it a row in mayImport, and one in docs/architecture.md")
			continue
		}
		for _, imported := range g[folder] {
			if own, ours := strings.CutPrefix(imported, module); ours && !under(own, layer) && !under(own, mayImport[layer]...) {
				found = append(found, fmt.Sprintf("%s imports %s, but %s may import only %v", folder, own, layer, mayImport[layer]))
			}
		}
		for library, allowed := range heavy {
			if !under(folder, allowed...) && g.reaches(folder, library, map[string]bool{}) {
				found = append(found, fmt.Sprintf("%s brings in %s, which is only for %v", folder, library, allowed))
			}
		}
	}
	return found
}

func (g graph) reaches(folder, library string, seen map[string]bool) bool {
	seen[folder] = true
	return slices.ContainsFunc(g[folder], func(imported string) bool {
		own, ours := strings.CutPrefix(imported, module)
		return under(imported, library) || ours && !seen[own] && g.reaches(own, library, seen)
	})
}

func layerOf(folder string) string {
	for mayImport[folder] == nil && folder != "." {
		folder = path.Dir(folder)
	}
	return folder
}

func under(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}
