package launcher

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/manual"
)

// checkout is found before any spec has moved to a folder of its own.
var checkout, _ = filepath.Abs("..")

var _ = It("accepts every manifest in the docs", func() {
	pages, err := manual.Read(os.DirFS(checkout))
	Expect(err).NotTo(HaveOccurred())
	var mistakes []*mistake
	for _, page := range pages {
		for _, block := range page.Blocks {
			// The YAML on the page about CI is for other programs.
			if block.Language == "yaml" && page.Name != "docs/ci.md" {
				By(page.Name + "\n" + block.Text)
				mistakes = append(mistakes, new(manifest).parse(block.Text))
			}
		}
	}
	Expect(mistakes).To(HaveEach(BeNil()))
})
