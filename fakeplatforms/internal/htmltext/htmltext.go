// Package htmltext works out what a reader sees of HTML.
package htmltext

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	fake "github.com/conform/conform/fakeplatforms"
)

// role is what an element does to the text in it. An element with none, known or
// not, shows only its text.
type role uint8

const (
	styled role = 1 << iota
	block
	cell
	unseen
)

var roles = map[string]role{
	"b": styled, "strong": styled, "i": styled, "em": styled, "u": styled, "code": styled,
	"s": styled, "del": styled, "strike": styled, "sub": styled, "sup": styled,

	"p": block, "div": block, "li": block, "tr": block, "caption": block, "summary": block,
	"td": cell, "th": cell,

	"h1": styled | block, "h2": styled | block, "h3": styled | block,
	"h4": styled | block, "h5": styled | block, "h6": styled | block,
	"pre": styled | block, "blockquote": styled | block, "ul": styled | block, "ol": styled | block,
	"table": styled | block, "details": styled | block, "hr": styled | block,

	"mx-reply": unseen, "script": unseen, "style": unseen,
}

// page gathers what a reader sees of HTML.
type page struct {
	message *fake.Message
	text    []byte
	// gap is the space or line break that is owed if more text follows.
	gap byte
}

// Show sets the message's Text, and adds to its Links and Forms. It reports
// false for HTML that is nested too deep to parse.
func Show(m *fake.Message, source string) bool {
	container := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(strings.NewReader(source), container)
	if err != nil {
		return false
	}
	p := page{message: m, text: make([]byte, 0, len(source))}
	for _, node := range nodes {
		p.add(node, false)
	}
	m.Text = strings.Trim(string(p.text), "\n")
	return true
}

func (p *page) add(node *html.Node, preformatted bool) {
	switch {
	case node.Type == html.TextNode:
		p.write(node.Data, preformatted)
	case node.Type != html.ElementNode || roles[node.Data] == unseen:
	case node.DataAtom == atom.Br:
		if p.gap == '\n' {
			p.closeGap()
		}
		p.text = append(p.text, '\n')
	default:
		p.addElement(node, preformatted || node.DataAtom == atom.Pre)
	}
}

func (p *page) addElement(element *html.Node, preformatted bool) {
	role, start := roles[element.Data], len(p.text)
	p.separate(role)
	for child := range element.ChildNodes() {
		p.add(child, preformatted)
	}
	p.separate(role)

	formatted := role&styled != 0 || slices.ContainsFunc(element.Attr, isStyle)
	for _, attribute := range element.Attr {
		if element.DataAtom == atom.A && attribute.Key == "href" {
			p.message.Links = append(p.message.Links, attribute.Val)
			// A link that shows its own address looks as it would in plain text.
			formatted = formatted || strings.TrimSpace(string(p.text[start:])) != attribute.Val
		}
	}
	if formatted && (len(p.text) > start || element.DataAtom == atom.Hr) {
		p.message.Forms |= fake.FormMarkup
	}
}

// isStyle finds colours, spoilers and maths.
func isStyle(attribute html.Attribute) bool {
	return attribute.Key == "color" || strings.HasPrefix(attribute.Key, "data-mx-")
}

func (p *page) separate(r role) {
	if r&block != 0 {
		p.gap = '\n'
	} else if r&cell != 0 {
		p.oweSpace()
	}
}

func (p *page) oweSpace() {
	if p.gap == 0 {
		p.gap = ' '
	}
}

func (p *page) write(text string, preformatted bool) {
	for i := range len(text) {
		c := text[i]
		if !preformatted && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f') {
			p.oweSpace()
			continue
		}
		p.closeGap()
		p.text = append(p.text, c)
	}
}

func (p *page) closeGap() {
	if p.gap != 0 && len(p.text) > 0 && p.text[len(p.text)-1] != '\n' {
		p.text = append(p.text, p.gap)
	}
	p.gap = 0
}
