package manual

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Page is one Markdown file.
type Page struct {
	// Name is its path from the top of the tree.
	Name string
	// Anchors are those that GitHub gives its headings.
	Anchors []string
	// Links holds the addresses of its links and images, and Spans what it sets as code in a line.
	Links, Spans []string
	Blocks       []Block
}

// Block is a fenced block.
type Block struct{ Language, Text string }

// Read gives every page of the manual in a tree.
func Read(tree fs.FS) (pages []Page, err error) {
	for _, top := range []string{"README.md", "CHANGELOG.md", "docs"} {
		if err := fs.WalkDir(tree, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".md" {
				return err
			}
			source, err := fs.ReadFile(tree, name)
			pages = append(pages, parse(name, source))
			return err
		}); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

var (
	markdown    = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func parse(name string, source []byte) Page {
	page := Page{Name: name}
	_ = ast.Walk(markdown.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			title := strings.ToLower(string(node.Lines().Value(source)))
			page.Anchors = append(page.Anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-"))
		case *ast.Link:
			page.Links = append(page.Links, string(node.Destination))
		case *ast.Image:
			page.Links = append(page.Links, string(node.Destination))
		case *ast.CodeSpan:
			page.Spans = append(page.Spans, textOf(node, source))
		case *ast.FencedCodeBlock:
			page.Blocks = append(page.Blocks, Block{string(node.Language(source)), string(node.Lines().Value(source))})
		}
		return ast.WalkContinue, nil
	})
	return page
}

func textOf(span *ast.CodeSpan, source []byte) string {
	var all []byte
	for piece := span.FirstChild(); piece != nil; piece = piece.NextSibling() {
		all = append(all, piece.(*ast.Text).Value(source)...)
	}
	return string(bytes.ReplaceAll(all, []byte("\n"), []byte(" ")))
}
