package richtext

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	parser = goldmark.New(goldmark.WithExtensions(extension.Strikethrough)).Parser()

	escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?[[:alnum:]]+;`)
	// Other schemes may run a script or mention someone, and platforms drop a
	// relative link without a word.
	linkable     = regexp.MustCompile(`(?i)^(https?://|mailto:)\S+$`)
	languageName = regexp.MustCompile(`^[\w+#.-]{1,32}$`)
)

// Markdown reads CommonMark with ~~strikethrough~~. Headings become bold lines,
// images become links, and HTML shows as typed. So does a source that would
// otherwise show nothing.
func Markdown(source string) Text {
	reader := markdownReader{source: []byte(source)}
	reader.children(parser.Parse(text.NewReader(reader.source)), Span{})
	if read := reader.finish(); !read.Blank() {
		return read
	}
	return Literal(source)
}

// markdownReader flattens a syntax tree. Its methods take a look: a span
// without text, which says how the node's text shows.
type markdownReader struct {
	builder
	source    []byte
	listDepth int
}

func (r *markdownReader) children(parent ast.Node, look Span) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Type() != ast.TypeBlock {
			r.inline(child, look)
			continue
		}
		if child.PreviousSibling() != nil {
			r.separate(blockGap(parent), look)
		}
		r.block(child, look)
	}
}

func blockGap(parent ast.Node) string {
	if parent.Kind() == ast.KindList || parent.Kind() == ast.KindListItem {
		return "\n"
	}
	return "\n\n"
}

func (r *markdownReader) block(node ast.Node, look Span) {
	switch n := node.(type) {
	case *ast.Heading:
		r.children(n, look.with(Bold))
	case *ast.Blockquote:
		r.children(n, look.with(Quote))
	case *ast.List:
		r.list(n, look)
	case *ast.FencedCodeBlock:
		if language := n.Language(r.source); languageName.Match(language) {
			look.Language = string(language)
		}
		r.lines(n.Lines().Value(r.source), look.with(CodeBlock))
	case *ast.CodeBlock:
		r.lines(n.Lines().Value(r.source), look.with(CodeBlock))
	case *ast.HTMLBlock:
		html := n.Lines().Value(r.source)
		if n.HasClosure() {
			html = append(html, n.ClosureLine.Value(r.source)...)
		}
		r.lines(html, look)
	case *ast.ThematicBreak:
		r.write("———", look)
	default:
		r.children(n, look)
	}
}

func (r *markdownReader) lines(lines []byte, look Span) {
	r.write(strings.TrimRight(string(lines), "\r\n"), look)
}

func (r *markdownReader) list(list *ast.List, look Span) {
	indent := strings.Repeat("  ", r.listDepth)
	r.listDepth++
	for item, number := list.FirstChild(), list.Start; item != nil; item, number = item.NextSibling(), number+1 {
		if item.PreviousSibling() != nil {
			r.separate(blockGap(list), look)
		}
		marker := "• "
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + ". "
		}
		r.write(indent+marker, look)
		r.children(item, look)
	}
	r.listDepth--
}

func (r *markdownReader) inline(node ast.Node, look Span) {
	switch n := node.(type) {
	case *ast.Text:
		r.words(n, look)
	case *ast.RawHTML:
		r.write(string(n.Segments.Value(r.source)), look)
	case *ast.AutoLink:
		r.write(string(n.Label(r.source)), look)
	case *ast.Link:
		r.link(n, unescape(n.Destination), look)
	case *ast.Image:
		r.link(n, unescape(n.Destination), look)
	case *ast.CodeSpan:
		r.children(n, look.with(Code))
	case *extensionast.Strikethrough:
		r.children(n, look.with(Strike))
	case *ast.Emphasis:
		if n.Level == 1 {
			r.children(n, look.with(Italic))
		} else {
			r.children(n, look.with(Bold))
		}
	default:
		r.children(n, look)
	}
}

func (r *markdownReader) words(node *ast.Text, look Span) {
	if look.Style.Has(Code) {
		r.write(strings.ReplaceAll(string(node.Value(r.source)), "\n", " "), look)
		return
	}
	r.write(unescape(node.Value(r.source)), look)
	if node.SoftLineBreak() || node.HardLineBreak() {
		r.write("\n", look)
	}
}

func (r *markdownReader) link(node ast.Node, url string, look Span) {
	label := markdownReader{source: r.source}
	label.children(node, Span{})
	switch shown := strings.TrimSpace(label.finish().String()); {
	case shown == "" || shown == url:
		r.write(url, look)
	case url == "":
		r.children(node, look)
	case linkable.MatchString(url) && look.URL == "":
		look.URL = url
		r.children(node, look)
	default:
		r.children(node, look)
		r.write(" ("+url+")", look)
	}
}

// unescape resolves backslashes and entities in one pass, so that neither is
// read in what the other produced.
func unescape(source []byte) string {
	return string(escapeOrEntity.ReplaceAllFunc(source, func(match []byte) []byte {
		switch {
		case match[0] == '\\':
			return match[1:]
		case match[1] == '#':
			return util.ResolveNumericReferences(match)
		default:
			return util.ResolveEntityNames(match)
		}
	}))
}
