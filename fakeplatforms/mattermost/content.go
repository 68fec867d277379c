package mattermost

import (
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/mention"
)

// show stores a post, and sets what a reader sees of it.
func (s stored) show(m *fake.Message, chat *fake.Chat) *fake.Refusal {
	if utf8.RuneCountInString(s.message) > textLimit {
		return tooLong
	}
	s.requested = true
	delete(s.props, "from_bot")
	delete(s.props, "silent_notification")
	m.Native, m.Links, m.Tag = s, nil, nil
	m.Forms &^= fake.FormMarkup | fake.FormCard
	m.ShowMarkdown(s.message)
	m.MassMention = chat.Kind != fake.Direct && mention.Any(s.message, "all", "channel", "here")
	for _, card := range gjson.ParseBytes(s.props["attachments"]).Array() {
		showCard(m, card)
	}
	hidden := maps.Clone(s.props)
	if delete(hidden, "attachments"); len(hidden) > 0 {
		m.Tag = fake.Encode(hidden)
	}
	return nil
}

// showCard adds a message attachment, of which the longer texts are Markdown.
func showCard(m *fake.Message, card gjson.Result) {
	lines := []string{m.Text}
	markdown := func(source gjson.Result) string {
		m.ShowMarkdown(source.Str)
		return m.Text
	}
	lines = append(lines, markdown(card.Get("pretext")), card.Get("title").Str, markdown(card.Get("text")))
	for _, field := range card.Get("fields").Array() {
		lines = append(lines, field.Get("title").Str, markdown(field.Get("value")))
	}
	for _, action := range card.Get("actions").Array() {
		// A text that lists its buttons, for clients that show none, does not say them twice.
		if label := action.Get("name").Str; !strings.Contains(lines[0], label) {
			lines = append(lines, label)
		}
	}
	if link := card.Get("title_link").Str; link != "" {
		m.Links = append(m.Links, link)
	}
	m.Text = strings.TrimSpace(strings.Join(append(lines, card.Get("footer").Str), "\n"))
	m.Forms |= fake.FormCard
}
