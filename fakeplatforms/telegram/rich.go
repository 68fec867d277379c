package telegram

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	fake "github.com/conform/conform/fakeplatforms"
)

// richText is what a rich message has beside its visible text. Its grammar is
// checked in Telegram's closed data centres, so no markup is refused here.
type richText struct {
	source string
	links  []string
	forms  fake.Form
}

var (
	// richLines are the tags and block types that stand on a line of their own.
	richLines = strings.Fields(`p br hr h1 h2 h3 h4 h5 h6 pre li tr td th blockquote aside footer summary details
		paragraph heading list table pullquote divider`)
	richPlain = []string{"", "p", "br", "paragraph"}
	richMedia = strings.Fields("img video audio tg-map tg-collage tg-slideshow photo animation voice_note document map collage slideshow")

	markdownMedia = regexp.MustCompile(`(?m)^!\[.*\]\(http`)
)

// richReader gathers what shows of a rich message.
type richReader struct {
	richText
	shown    strings.Builder
	hasMedia bool
}

func readRich(call *fake.Call) (*content, *fake.Refusal) {
	raw := call.Params().Get("rich_message")
	fields := gjson.Parse(raw)
	if !fake.ValidJSON(raw) || !fields.IsObject() {
		return nil, invalid("can't parse rich message JSON object")
	}
	if !utf8.ValidString(raw) || hasLoneSurrogate(raw) {
		return nil, notUTF8
	}
	r := richReader{richText: richText{source: raw}, hasMedia: len(fields.Get("media").Array()) > 0}
	if markdown := fields.Get("markdown").String(); markdown != "" {
		var m fake.Message
		m.ShowMarkdown(markdown)
		r.shown.WriteString(m.Text)
		r.links, r.forms = m.Links, m.Forms
		r.hasMedia = r.hasMedia || markdownMedia.MatchString(markdown)
	} else if page := fields.Get("html").String(); page != "" {
		r.readHTML(page)
	} else {
		r.readBlocks(fields.Get("blocks"))
	}
	text := strings.TrimSpace(r.shown.String())
	switch {
	case r.hasMedia:
		return nil, fake.Unmodelled
	case text == "":
		return nil, blankText
	case longerThan(text, richTextLimit):
		return nil, textTooLong
	}
	return &content{formatted: formatted{text: text}, rich: &r.richText}, nil
}

// meet notes the start or the end of a tag or a block.
func (r *richReader) meet(kind string) {
	r.hasMedia = r.hasMedia || slices.Contains(richMedia, kind)
	if !slices.Contains(richPlain, kind) {
		r.forms |= fake.FormMarkup
	}
	if slices.Contains(richLines, kind) && !strings.HasSuffix(r.shown.String(), "\n") {
		r.shown.WriteByte('\n')
	}
}

func (r *richReader) readHTML(page string) {
	tokens := html.NewTokenizer(strings.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			r.shown.WriteString(token.Data)
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			r.meet(token.Data)
			for _, attribute := range token.Attr {
				if attribute.Key == "href" {
					r.links = append(r.links, attribute.Val)
				}
			}
		default:
		}
	}
}

func (r *richReader) readBlocks(node gjson.Result) {
	switch {
	case node.IsArray():
		for _, child := range node.Array() {
			r.readBlocks(child)
		}
	case node.IsObject():
		kind := node.Get("type").String()
		r.meet(kind)
		for _, field := range []string{"summary", "text", "expression", "blocks", "items", "cells", "buttons", "button", "caption", "credit"} {
			r.readBlocks(node.Get(field))
		}
		if link := node.Get("url").String(); link != "" {
			r.links = append(r.links, link)
		}
		r.meet(kind)
	default:
		r.shown.WriteString(node.Str)
	}
}
