package slack

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// content is what a bot put in a message, as it was sent. It is the message's Native.
type content struct {
	text string
	// isMarkdown says that text came as markdown_text; otherwise style applies.
	isMarkdown bool
	style      style

	blocks, attachments json.RawMessage
	metadata            *metadata
	uploads             []*upload
	broadcast           bool
	editedAt            time.Time
	// streamEnd is when a stream closes by itself. It is zero for what was posted or updated.
	streamEnd time.Time
}

type metadata struct {
	Type    string          `json:"event_type"`
	Payload json.RawMessage `json:"event_payload,omitempty"`
}

// contentOf also words a message that the world wrote, with its mentions in front.
func contentOf(m *fake.Message) *content {
	if c, posted := m.Native.(*content); posted {
		return c
	}
	c := &content{}
	for _, id := range m.Mentions {
		c.text += "<@" + id + "> "
	}
	c.text += escaper.Replace(m.Text)
	// A tag that Slack would refuse cannot be on a message.
	_ = c.readMetadata(string(m.Tag))
	for _, file := range m.Files {
		u := uploadOf(file)
		u.owner, u.created, c.uploads = m.Sender, m.SentAt, append(c.uploads, u)
	}
	if m.Edited {
		c.editedAt = m.SentAt
	}
	return c
}

func length(text string) int { return utf8.RuneCountInString(text) }

// read lays a request over the content. What it leaves out is kept, except that
// new text removes old blocks.
func (c *content) read(params *fake.Params) (refusal *fake.Refusal) {
	text, markdown, blocks := params.Get("text"), params.Get("markdown_text"), params.Get("blocks")
	if text != "" || markdown != "" {
		c.text, c.isMarkdown, c.blocks = strings.ToValidUTF8(cmp.Or(markdown, text), "\uFFFD"), markdown != "", nil
		c.style = style{
			plain:     isFalse(params.Get("mrkdwn")),
			linkNames: isTrue(params.Get("link_names")) || params.Get("parse") == "full",
		}
	}
	if refusal = readList(&c.blocks, blocks, "invalid_blocks_format"); refusal != nil {
		return refusal
	}
	attachments := params.Get("attachments")
	if refusal = readList(&c.attachments, attachments, "invalid_attachments"); refusal != nil {
		return refusal
	}
	switch {
	case markdown != "" && (text != "" || c.blocks != nil):
		return invalid("markdown_text_conflict")
	case length(markdown) > markdownLimit:
		return tooLong
	case text == "" && markdown == "" && blocks == "" && attachments == "" && params.Get("metadata") == "":
		return noText
	}
	return c.readMetadata(params.Get("metadata"))
}

// readList puts a JSON array in list, if one is given. An empty one clears it.
func readList(list *json.RawMessage, raw, errorCode string) *fake.Refusal {
	if raw == "" {
		return nil
	}
	parsed := gjson.Parse(raw)
	if !fake.ValidJSON(raw) || !parsed.IsArray() && parsed.Type != gjson.Null {
		return invalid(errorCode)
	}
	if *list = nil; len(parsed.Array()) > 0 {
		*list = json.RawMessage(raw)
	}
	return nil
}

func (c *content) readMetadata(raw string) *fake.Refusal {
	if raw == "" {
		return nil
	}
	fields := gjson.Parse(raw)
	if !fake.ValidJSON(raw) || !fields.IsObject() {
		return invalid("invalid_metadata_format")
	}
	kind, payload := fields.Get("event_type").String(), fields.Get("event_payload")
	switch {
	case payload.Type != gjson.Null && (kind == "" || !payload.IsObject()):
		return invalid("invalid_metadata_schema")
	case kind == "" || strings.Contains(kind, "."):
		// Slack takes the message and drops such metadata.
		c.metadata = nil
	default:
		c.metadata = &metadata{kind, json.RawMessage(payload.Raw)}
	}
	return nil
}

// cut drops the text that is over the limit, and reports whether there was any.
func (c *content) cut() bool {
	if len(c.text) <= textLimit || length(c.text) <= textLimit {
		return false
	}
	c.text = string([]rune(c.text)[:textLimit])
	return true
}

// show sets what a reader sees of the content. Beside blocks, the text is only
// for notifications, except in a stream.
func (c *content) show(call *fake.Call, m *fake.Message) *fake.Refusal {
	streamed := !c.streamEnd.IsZero()
	if c.text == "" && c.blocks == nil && c.attachments == nil && c.uploads == nil && !streamed {
		return noText
	}
	m.Native, m.Text, m.Links, m.Files, m.Forms, m.MassMention = c, "", nil, nil, 0, false
	if m.Tag = nil; c.metadata != nil {
		m.Tag = fake.Encode(c.metadata)
	}
	v := view{call: call, message: m}
	switch {
	case c.blocks != nil:
		if streamed {
			v.addMarkdown(c.text)
		}
		v.addBlocks(gjson.ParseBytes(c.blocks))
	case c.isMarkdown:
		v.addMarkdown(c.text)
	default:
		v.addMrkdwn(c.text, c.style)
	}
	if c.attachments != nil {
		v.addAttachments(gjson.ParseBytes(c.attachments).Array())
	}
	for _, u := range c.uploads {
		v.addFile(u.file())
	}
	m.Text = strings.Join(v.lines, "\n")
	return v.refusal
}
