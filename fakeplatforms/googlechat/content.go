package googlechat

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/htmltext"
)

// content is what a request asks to show. Its cards and widgets are JSON.
type content struct {
	text, cards, widgets string
	isMarkdown, isGap    bool
}

func contentOf(call *fake.Call) content {
	params := call.Params()
	return content{
		text: params.Get("text"), isMarkdown: params.Get("markupSyntax") == "MARKUP_SYNTAX_MARKDOWN",
		cards: cmp.Or(params.Get("cardsV2"), params.Get("cards_v2")), widgets: params.Get("accessoryWidgets"),
		isGap: gjson.Get(params.Get("cards"), "0").Exists() || params.Get("privateMessageViewer") != "",
	}
}

// take applies one path of an update's mask, and reports whether there is such a path.
func (c *content) take(path string, from content) bool {
	switch c.isGap = from.isGap; path {
	case "*":
		*c = from
	case "text":
		c.text, c.isMarkdown = from.text, from.isMarkdown
	case "cardsV2", "cards_v2":
		c.cards = from.cards
	case "accessoryWidgets", "accessory_widgets":
		c.widgets = from.widgets
	case "cards", "attachment":
	default:
		return false
	}
	return true
}

// show stores a message, and sets what a reader sees of it.
func (s stored) show(m *fake.Message, space *fake.Chat) *fake.Refusal {
	if s.isGap {
		return fake.Unmodelled
	} else if len(s.text)+len(s.cards)+len(s.widgets) > sizeLimit {
		return tooLong
	}
	m.Native, m.Links, m.Forms, m.MassMention = s, nil, 0, false
	if s.isMarkdown {
		m.ShowMarkdown(s.text)
	} else {
		m.Text = showMarkup(m, s.text)
	}
	m.MassMention = m.MassMention && space.Kind != fake.Direct
	lines := []string{m.Text}
	for _, card := range gjson.Parse("[" + cmp.Or(s.cards, "[]") + "," + cmp.Or(s.widgets, "[]") + "]").Get("@flatten").Array() {
		m.Forms |= fake.FormCard
		lines = showWidgets(m, card, lines)
	}
	if m.Text = strings.TrimSpace(strings.Join(lines, "\n")); m.Text == "" && m.Forms&fake.FormCard == 0 {
		return emptyMessage
	}
	return nil
}

// showWidgets adds each text in a card to lines. That of a paragraph is HTML, or Markdown if it says so.
func showWidgets(m *fake.Message, widget gjson.Result, lines []string) []string {
	// A header shows first, wherever it stands in the JSON.
	if header := widget.Get("header"); header.IsObject() {
		lines = append(lines, header.Get("title").Str, header.Get("subtitle").Str)
	} else if header.Exists() {
		lines = append(lines, header.Str)
	}
	widget.ForEach(func(key, value gjson.Result) bool {
		switch name := key.Str; {
		case name == "textParagraph" || name == "decoratedText":
			text := value.Get("text").Str
			if value.Get("textSyntax").Str == "MARKDOWN" {
				m.ShowMarkdown(text)
			} else if !htmltext.Show(m, strings.ReplaceAll(text, "\n", "<br>")) {
				m.Text = text
			}
			lines = append(lines, m.Text)
		case name == "header" || name == "parameters":
		case value.IsObject() || value.IsArray():
			lines = showWidgets(m, value, lines)
		case name == "text":
			lines = append(lines, value.Str)
		case name == "url" || name == "imageUrl":
			m.Links = append(m.Links, value.Str)
		}
		return true
	})
	return lines
}
