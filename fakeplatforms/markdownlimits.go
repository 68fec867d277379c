package fakeplatforms

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Past these limits markup shows as typed. Without them the parser's time grows with the square
// of a source's length, or worse.
const (
	maxMarkupBytes = 256 << 10
	// MaxMarkupDepth is how deep quotations and lists can lie in each other.
	MaxMarkupDepth = 16
	// A paragraph may have maxMarks of one kind, of which maxLooseMarks may plainly come to nothing.
	maxMarks      = 10_000
	maxLooseMarks = 250
)

func newMarkdownParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewBlockquoteParser() || block.Value == parser.NewListParser() {
			blocks[i].Value = shallow{block.Value.(parser.BlockParser)}
		}
	}
	inlines := append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewStrikethroughParser(), 500))
	for i, inline := range inlines {
		inlines[i].Value = impatient{inline.Value.(parser.InlineParser), parser.NewContextKey()}
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
}

// shallow opens no block past MaxMarkupDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for outer := parent; outer != nil; outer = outer.Parent() {
		if outer.Kind() == ast.KindBlockquote || outer.Kind() == ast.KindListItem {
			depth++
		}
	}
	if depth >= MaxMarkupDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}

// impatient gives a paragraph up after too many marks, each of which may cost a search through it.
type impatient struct {
	parser.InlineParser
	tally parser.ContextKey
}

type markTally struct{ all, loose int }

func (p impatient) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	tally := context.ComputeIfAbsent(p.tally, func() any { return new(markTally) }).(*markTally)
	if tally.all++; tally.all > maxMarks || tally.loose >= maxLooseMarks {
		return nil
	}
	node := p.InlineParser.Parse(parent, block, context)
	if node == nil || node.Kind() == ast.KindText {
		tally.loose++
	}
	return node
}

func (p impatient) CloseBlock(parent ast.Node, block text.Reader, context parser.Context) {
	context.Set(p.tally, nil)
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, context)
	}
}
