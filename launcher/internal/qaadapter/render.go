package qaadapter

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/conform/conform/lifecycle"
)

const (
	textLimit    = 2000
	captionLimit = 500
	fence        = "```"
)

// content is what one platform message shows. A unit's payload is a list of them.
type content struct {
	Text       string                `json:"text"`
	Markdown   bool                  `json:"markdown,omitempty"`
	Buttons    []lifecycle.Button    `json:"buttons,omitempty"`
	Attachment *lifecycle.Attachment `json:"attachment,omitempty"`
}

// Render makes one unit of each payload. A fallback cuts it in the same places.
func (*adapter) Render(_ context.Context, request lifecycle.RenderRequest) (batch lifecycle.Batch, err error) {
	for _, payload := range request.Message.Payloads {
		contents := plan(payload)
		if request.Fallback {
			for i := range contents {
				contents[i].flatten()
			}
		}
		if err := batch.Add(payload.Kind(), contents); err != nil {
			return batch, err
		}
	}
	return batch, nil
}

func plan(payload lifecycle.Payload) (contents []content) {
	markdown := payload.Format == lifecycle.Markdown
	for _, attachment := range payload.Attachments {
		contents = append(contents, content{Attachment: &attachment})
	}
	if len(contents) > 0 && utf8.RuneCountInString(payload.Text) <= captionLimit {
		contents[0].Text, contents[0].Markdown = payload.Text, markdown
	} else {
		for _, chunk := range split(payload.Text, markdown) {
			contents = append(contents, content{Text: chunk, Markdown: markdown})
		}
	}
	if card := payload.Card; card != nil {
		contents = append(contents, content{Text: card.Title + "\n" + card.Text, Buttons: card.Buttons})
	}
	return contents
}

func (c *content) flatten() {
	for _, button := range c.Buttons {
		c.Text += "\n" + button.Label + " " + button.URL
	}
	if c.Markdown, c.Buttons = false, nil; c.Attachment != nil {
		c.Attachment.Kind = lifecycle.AttachmentFile
	}
}

// split cuts text into chunks. A code block that is cut is closed and opened again.
func split(text string, markdown bool) (chunks []string) {
	for utf8.RuneCountInString(text) > textLimit {
		end := boundary(text, textLimit-len("\n"+fence))
		chunk, rest := text[:end], text[end:]
		if markdown && strings.Count(chunk, fence)%2 == 1 {
			chunk, rest = chunk+"\n"+fence, fence+"\n"+rest
		}
		chunks, text = append(chunks, chunk), rest
	}
	if strings.TrimSpace(text) != "" {
		chunks = append(chunks, text)
	}
	return chunks
}

// boundary is the best place to cut within the first limit characters.
func boundary(text string, limit int) (end int) {
	for state, length := -1, 0; ; {
		var cluster string
		cluster, _, _, state = uniseg.FirstGraphemeClusterInString(text[end:], state)
		if length += utf8.RuneCountInString(cluster); length > limit && end > 0 {
			break
		}
		end += len(cluster)
	}
	for _, separator := range []string{fence + "\n\n", "\n", " "} {
		if at := strings.LastIndex(text[:end], separator); at > end/2 {
			return at + len(separator)
		}
	}
	return end
}
