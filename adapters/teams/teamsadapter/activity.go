package teamsadapter

import (
	"context"
	"encoding/base64"
	"html"
	"net/http"
	"strings"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// maxText, in UTF-16 units, stays within the 28 KB that the oldest clients show.
const maxText = 8000

var (
	fits   = richtext.FitsIn(maxText, richtext.UTF16, richtext.Text.Plain, markup)
	layout = units.Layout{Markup: markup, FitsText: fits, FitsCaption: fits, FitsCard: fits}
)

// markup is HTML, since Teams's Markdown drops single line breaks and differs between clients.
func markup(text richtext.Text) string {
	if !text.Formatted() {
		return ""
	}
	return text.HTML("<br>")
}

type object = map[string]any

type activity struct {
	Type        string   `json:"type"`
	Text        string   `json:"text,omitempty"`
	TextFormat  string   `json:"textFormat,omitempty"`
	Attachments []object `json:"attachments,omitempty"`
	Entities    []object `json:"entities,omitempty"`
}

func messageOf(content units.Content) activity {
	switch {
	case len(content.Buttons) > 0:
		return activity{Type: "message", Attachments: []object{cardOf(content)}}
	case content.Markup != "":
		return activity{Type: "message", Text: content.Markup, TextFormat: "xml"}
	default:
		return activity{Type: "message", Text: content.Text, TextFormat: "plain"}
	}
}

// cardOf puts the text in a TextRun, which unlike a TextBlock is not read as Markdown.
func cardOf(content units.Content) object {
	actions := make([]object, len(content.Buttons))
	for i, button := range content.Buttons {
		if actions[i] = (object{"type": "Action.OpenUrl", "title": button.Label, "url": button.URL}); button.URL == "" {
			actions[i] = object{"type": "Action.Submit", "title": button.Label, "data": object{"value": button.Value}}
		}
	}
	card := object{"type": "AdaptiveCard", "version": "1.5", "actions": actions}
	if content.Text != "" {
		card["body"] = []object{{"type": "RichTextBlock", "inlines": []object{{"type": "TextRun", "text": content.Text}}}}
	}
	return object{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
}

func (m *activity) attach(ctx context.Context, client *http.Client, file lifecycle.Attachment) error {
	loaded, err := attachment.Load(ctx, client, file)
	if err != nil {
		return err
	} else if !strings.HasPrefix(loaded.MimeType, "image/") {
		return units.Invalid("a Teams bot can send only images without the reader's consent; put a link to the file in the text")
	}
	m.Attachments = append(m.Attachments, object{
		"contentType": loaded.MimeType, "name": loaded.Name,
		"contentUrl": "data:" + loaded.MimeType + ";base64," + base64.StdEncoding.EncodeToString(loaded.Data),
	})
	return nil
}

// quote makes the activity a reply, unless it is a card: with a quote, Teams would split that in two.
func (m *activity) quote(id string) {
	if id != "" && m.TextFormat != "" {
		m.Text = `<quoted messageId="` + html.EscapeString(id) + `"/>` + m.Text
		m.Entities = append(m.Entities, object{"type": "quotedReply", "quotedReply": object{"messageId": id}})
	}
}
