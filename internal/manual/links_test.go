package manual_test

import (
	"io/fs"
	"net/url"
	"path"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/manual"
)

// destination gives the file and the anchor that a link leads to, or no file if it leaves the tree.
func destination(from manual.Page, link string) (file, anchor string) {
	address, err := url.Parse(link)
	Expect(err).NotTo(HaveOccurred())
	switch {
	case address.IsAbs():
		return "", ""
	case address.Path == "":
		return from.Name, address.Fragment
	}
	return path.Join(path.Dir(from.Name), address.Path), address.Fragment
}

var deadLinks check = func(page manual.Page) (dead []string) {
	for _, link := range page.Links {
		file, anchor := destination(page, link)
		if file == "" {
			continue
		}
		_, err := fs.Stat(tree, file)
		hasAnchor := func(p manual.Page) bool { return p.Name == file && slices.Contains(p.Anchors, anchor) }
		if err != nil || anchor != "" && !slices.ContainsFunc(pages, hasAnchor) {
			dead = append(dead, link)
		}
	}
	return dead
}

var _ = Describe("links", func() {
	It("lead to files and headings that exist", func() {
		Expect(deadLinks.onEveryPage()).To(BeEmpty())
	})

	It("are found dead by their file or by their heading", func() {
		Expect(deadLinks.on("[a](docs/commands.md#conformyaml) [b](docs/commands.md#gone) ![c](gone.png) [d](#gone)")).
			To(Equal([]string{"docs/commands.md#gone", "gone.png", "#gone"}))
	})

	It("lead to every page from the README or the list of platforms", func() {
		listed := []string{"README.md"}
		for _, page := range pages {
			if page.Name == "README.md" || page.Name == "docs/platforms.md" {
				for _, link := range page.Links {
					file, _ := destination(page, link)
					listed = append(listed, file)
				}
			}
		}
		for _, page := range pages {
			Expect(page.Name).To(BeElementOf(listed))
		}
	})
})
