package teams

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/htmltext"
)

const adaptiveCard = "application/vnd.microsoft.card.adaptive"

var (
	quoteTag = regexp.MustCompile(`<quoted messageId="([^"]*)"\s*/>\s*`)
	atTag    = regexp.MustCompile(`</?at>`)
)

// readMessage gives the messages that an activity becomes: one for its text and images, and one for each card.
func readMessage(call *fake.Call, chat *fake.Chat) (drafts []*fake.Message, _ *fake.Refusal) {
	body := &fake.Message{}
	if kind := call.Params().Get("type"); kind == "" {
		return nil, badActivity
	} else if kind != "message" {
		return nil, fake.Unmodelled
	} else if refusal := showText(call, chat, body); refusal != nil {
		return nil, refusal
	}
	for _, attachment := range gjson.Parse(call.Params().Get("attachments")).Array() {
		var refusal *fake.Refusal
		switch kind := attachment.Get("contentType").Str; {
		case kind == adaptiveCard && len(attachment.Raw) > sizeLimit:
			refusal = tooBig
		case kind == adaptiveCard:
			drafts = append(drafts, showCard(attachment.Get("content")))
		case strings.HasPrefix(kind, "image/"):
			refusal = showImage(call, body, attachment)
		default:
			refusal = fake.Unmodelled
		}
		if refusal != nil {
			return nil, refusal
		}
	}
	if body.Text != "" || body.ReplyTo != "" || len(body.Files) > 0 {
		drafts = append([]*fake.Message{body}, drafts...)
	}
	if len(drafts) == 0 {
		return nil, emptyActivity
	}
	return drafts, nil
}

func entities(call *fake.Call, kind string) []gjson.Result {
	return gjson.Get(call.Params().Get("entities"), `#(type=="`+kind+`")#`).Array()
}

func showText(call *fake.Call, chat *fake.Chat, m *fake.Message) *fake.Refusal {
	text := call.Params().Get("text")
	if utf8.RuneCountInString(text) > sizeLimit {
		return tooBig
	}
	// A tag counts only beside its entity.
	for _, entity := range entities(call, "quotedReply") {
		id := entity.Get("quotedReply.messageId").Str
		if tag := quoteTag.FindStringSubmatch(text); tag != nil && tag[1] == id {
			if text = strings.Replace(text, tag[0], "", 1); chat.Message(id) != nil {
				m.ReplyTo = id
			}
		}
	}
	for _, entity := range entities(call, "mention") {
		tag := entity.Get("text").Str
		text = strings.Replace(text, tag, atTag.ReplaceAllString(tag, ""), 1)
	}
	switch call.Params().Get("textFormat") {
	case "plain":
		m.Text = text
	case "xml":
		if !htmltext.Show(m, text) {
			return badActivity
		}
	case "", "markdown", "extendedmarkdown":
		m.ShowMarkdown(text)
	default:
		return badActivity
	}
	return nil
}

func showImage(call *fake.Call, m *fake.Message, attachment gjson.Result) *fake.Refusal {
	address := attachment.Get("contentUrl").Str
	file, found := call.Fetch(address)
	if head, encoded, inline := strings.Cut(address, ";base64,"); inline && strings.HasPrefix(head, "data:") {
		data, err := base64.StdEncoding.DecodeString(encoded)
		file, found = fake.File{Name: attachment.Get("name").Str, MimeType: attachment.Get("contentType").Str, Data: data}, err == nil
	}
	if !found {
		return badActivity
	}
	m.Files, m.Forms = append(m.Files, file), m.Forms|fake.FormImage
	return nil
}

// showCard gathers the text of an Adaptive Card, of which only a TextBlock's is Markdown.
func showCard(card gjson.Result) *fake.Message {
	m := &fake.Message{Forms: fake.FormCard}
	var lines []string
	var walk func(element gjson.Result)
	walk = func(element gjson.Result) {
		switch kind := element.Get("type").Str; {
		case kind == "TextBlock":
			m.ShowMarkdown(element.Get("text").Str)
			lines = append(lines, m.Text)
		case kind == "RichTextBlock":
			var line strings.Builder
			for _, run := range element.Get("inlines").Array() {
				line.WriteString(run.Str + run.Get("text").Str)
			}
			lines = append(lines, line.String())
		case element.Get("title").Exists():
			lines = append(lines, strings.TrimSpace(element.Get("title").Str+" "+element.Get("value").Str))
		}
		if url := element.Get("url").Str; url != "" {
			m.Links = append(m.Links, url)
		}
		for _, list := range []string{"body", "items", "columns", "rows", "cells", "facts", "actions"} {
			for _, child := range element.Get(list).Array() {
				walk(child)
			}
		}
	}
	walk(card)
	m.Text = strings.Join(lines, "\n")
	return m
}
