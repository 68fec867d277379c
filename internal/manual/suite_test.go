package manual_test

import (
	"os"
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/manual"
)

var (
	tree  = os.DirFS("../..")
	pages []manual.Page
)

func TestManual(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "manual")
}

var _ = BeforeSuite(func() {
	var err error
	pages, err = manual.Read(tree)
	Expect(err).NotTo(HaveOccurred())
})

// check lists what is wrong on a page.
type check func(manual.Page) []string

func (c check) onEveryPage() (found []string) {
	for _, page := range pages {
		for _, mistake := range c(page) {
			found = append(found, page.Name+": "+mistake)
		}
	}
	return found
}

// on checks a README with that text.
func (c check) on(text string) []string {
	GinkgoHelper()
	made, err := manual.Read(fstest.MapFS{"README.md": {Data: []byte(text)}, "CHANGELOG.md": {}, "docs/empty.md": {}})
	Expect(err).NotTo(HaveOccurred())
	return c(made[0])
}
