package fakeplatforms

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var markdownParser = newMarkdownParser()

// ShowMarkdown sets the message's Text to what a reader sees of CommonMark
// source, and adds to its Links and Forms. HTML in the source shows as typed.
func (m *Message) ShowMarkdown(markdown string) {
	if len(markdown) > maxMarkupBytes {
		m.Text = markdown
		return
	}
	source := []byte(markdown)
	var shown bytes.Buffer
	_ = ast.Walk(markdownParser.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			m.showMarkdownNode(&shown, node, source)
		} else if node.Type() == ast.TypeBlock && !bytes.HasSuffix(shown.Bytes(), []byte("\n")) {
			shown.WriteByte('\n')
		}
		return ast.WalkContinue, nil
	})
	m.Text = strings.TrimSpace(shown.String())
}

func (m *Message) showMarkdownNode(shown *bytes.Buffer, node ast.Node, source []byte) {
	switch n := node.(type) {
	case *ast.Text:
		value := n.Value(source)
		if !n.IsRaw() {
			value = unescapeMarkdown(value)
		}
		shown.Write(value)
		if n.SoftLineBreak() || n.HardLineBreak() {
			shown.WriteByte('\n')
		}
	case *ast.RawHTML:
		shown.Write(n.Segments.Value(source))
	case *ast.HTMLBlock:
		shown.Write(n.Lines().Value(source))
		if n.HasClosure() {
			shown.Write(n.ClosureLine.Value(source))
		}
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		shown.Write(n.Lines().Value(source))
		m.Forms |= FormMarkup
	case *ast.AutoLink:
		shown.Write(n.Label(source))
		m.Links = append(m.Links, string(n.URL(source)))
	case *ast.Link:
		m.Links = append(m.Links, string(unescapeMarkdown(n.Destination)))
		m.Forms |= FormMarkup
	case *ast.Emphasis, *ast.CodeSpan, *ast.Heading, *ast.Blockquote, *ast.List, *extensionast.Strikethrough:
		m.Forms |= FormMarkup
	}
}

var markdownEscape = regexp.MustCompile(`\\[[:punct:]]|&#?[[:alnum:]]+;`)

// unescapeMarkdown makes one pass, so that what an escape stands for starts no other.
func unescapeMarkdown(source []byte) []byte {
	return markdownEscape.ReplaceAllFunc(source, func(escape []byte) []byte {
		switch {
		case escape[0] == '\\':
			return escape[1:]
		case escape[1] == '#':
			return util.ResolveNumericReferences(escape)
		default:
			return util.ResolveEntityNames(escape)
		}
	})
}
