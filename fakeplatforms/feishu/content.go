package feishu

import (
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const interactive = "interactive"

// everyone is the tag that notifies a whole group, unless it is escaped.
var everyone = regexp.MustCompile(`(?:^|[^\\])<at (?:user_)?id=["']?all\b`)

// content is a message's msg_type, and its content: JSON that travels inside a string.
type content struct {
	kind, source string
	edits        int

	// These are for a message that shows a card entity. The stream is open until streamEnd.
	card      string
	sequence  int64
	streamEnd time.Time
}

func contentOf(m *fake.Message) content {
	if c, written := m.Native.(content); written {
		return c
	}
	return textContent(m.Text)
}

func textContent(text string) content {
	return content{kind: "text", source: string(fake.Encode(fake.Object{"text": text}))}
}

func (c content) isText() bool { return c.kind == "text" || c.kind == "post" }

func (c content) replace(call *fake.Call, m *fake.Message) *fake.Refusal {
	changed := *m
	changed.Text, changed.Links, changed.Files, changed.Forms, changed.Edited = "", nil, nil, 0, true
	refusal := c.show(call, &changed)
	if refusal == nil {
		call.Edit(m, func(m *fake.Message) { *m = changed })
	}
	return refusal
}

// show makes a blank message into what a reader sees of the content.
func (c content) show(call *fake.Call, m *fake.Message) (refusal *fake.Refusal) {
	body := gjson.Parse(c.source)
	switch {
	case !body.IsObject() || !fake.ValidJSON(c.source):
		return badRequest
	case len(call.Body) > textBytes || len(call.Body) > richBytes && c.kind != "text":
		return tooLong
	}
	switch m.Native = c; c.kind {
	case "text":
		m.Text = body.Get("text").Str
		m.MassMention = everyone.MatchString(m.Text)
	case "post":
		refusal = showPost(call, m, body)
	case interactive:
		refusal = c.showCard(call, m, body)
	case "image":
		refusal = attach(call, m, body.Get("image_key").Str, fake.FormImage)
	case "audio":
		refusal = attach(call, m, body.Get("file_key").Str, fake.FormVoice)
	case "file", "media":
		refusal = attach(call, m, body.Get("file_key").Str, fake.FormFile)
	case "sticker", "share_chat", "share_user", "system":
		return fake.Unmodelled
	}
	if refusal == nil && m.Text == "" && len(m.Files) == 0 && c.kind != interactive {
		return badRequest
	}
	return refusal
}

// showPost reads a rich text in its first language: a title, and lines of elements.
func showPost(call *fake.Call, m *fake.Message, body gjson.Result) *fake.Refusal {
	if !body.Get("content").IsArray() {
		body = body.Get("@values.0")
	}
	var lines []string
	if title := body.Get("title").Str; title != "" {
		lines = append(lines, title)
	}
	for _, line := range body.Get("content").Array() {
		var shown strings.Builder
		for _, element := range line.Array() {
			text, refusal := showElement(call, m, element)
			if refusal != nil {
				return refusal
			}
			shown.WriteString(text)
		}
		lines = append(lines, shown.String())
	}
	m.Text = strings.Join(lines, "\n")
	return nil
}

func showElement(call *fake.Call, m *fake.Message, element gjson.Result) (text string, refusal *fake.Refusal) {
	text = element.Get("text").Str
	switch element.Get("tag").Str {
	case "md":
		text = showMarkdown(m, text)
	case "a":
		m.Links, m.Forms = append(m.Links, element.Get("href").Str), m.Forms|fake.FormMarkup
	case "code_block":
		m.Forms |= fake.FormMarkup
	case "at":
		m.MassMention = m.MassMention || element.Get("user_id").Str == "all"
	case "img":
		refusal = attach(call, m, element.Get("image_key").Str, fake.FormImage)
	case "media":
		refusal = attach(call, m, element.Get("file_key").Str, fake.FormFile)
	case "text", "hr", "emotion":
		if element.Get("style.#").Int() > 0 {
			m.Forms |= fake.FormMarkup
		}
	default:
		refusal = badRequest
	}
	return text, refusal
}

// showMarkdown gives the text of one element, and adds the rest of what it means to the message.
func showMarkdown(m *fake.Message, source string) string {
	m.MassMention = m.MassMention || everyone.MatchString(source)
	m.ShowMarkdown(source)
	return m.Text
}
