package units

import (
	"slices"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/lifecycle"
)

// Layout is what one message holds on a platform. Each Fits must allow for both
// forms of a text: its markup, and its plain form with the links spelled out.
type Layout struct {
	// Markup writes formatted text in the platform's markup. It is nil where there is none.
	Markup func(richtext.Text) string
	// FitsText is required.
	FitsText richtext.Fits
	// FitsCaption is nil where a file takes no caption.
	FitsCaption richtext.Fits
	// FitsCard is nil where there are no buttons. A card is then sent as text.
	FitsCard richtext.Fits
	// Voice says that the platform has voice notes. Otherwise they go as files.
	Voice bool
	// BareVoice says that a voice note takes no caption, though other files do.
	BareVoice bool
}

// piece is one planned message, before it is written in either form.
type piece struct {
	text    richtext.Text
	file    *lifecycle.Attachment
	buttons []lifecycle.Button
}

// Render makes one unit for each platform message. A payload gives its files in
// order, then its text, then its card; a text that fits is the first file's
// caption. A fallback has plain text, buttons spelled out, and ordinary files.
func (l Layout) Render(request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	batch := lifecycle.Batch{Atomicity: lifecycle.AllOrRetryRemaining}
	for _, payload := range request.Message.Payloads {
		for _, planned := range append(l.planBody(payload), l.planCard(payload.Card)...) {
			content := l.write(planned, request.Fallback)
			if err := batch.Add(content.kind(), content); err != nil {
				return lifecycle.Batch{}, err
			}
		}
	}
	return batch, nil
}

func (l Layout) planBody(payload lifecycle.Payload) []piece {
	text := richtext.Literal(payload.Text)
	if payload.Format == lifecycle.Markdown {
		text = richtext.Markdown(payload.Text)
	}
	var files []piece
	for _, file := range payload.Attachments {
		files = append(files, piece{file: &file})
	}
	if len(files) > 0 && !text.Blank() && l.takesCaption(files[0].file) && l.FitsCaption(text) {
		files[0].text = text
		return files
	}
	return append(files, planText(text, l.FitsText)...)
}

func (l Layout) takesCaption(file *lifecycle.Attachment) bool {
	return l.FitsCaption != nil && (!l.BareVoice || file.Kind != lifecycle.AttachmentVoice)
}

func planText(text richtext.Text, fits richtext.Fits) []piece {
	var pieces []piece
	for _, chunk := range text.Split(fits) {
		if !chunk.Blank() {
			pieces = append(pieces, piece{text: chunk})
		}
	}
	return pieces
}

func (l Layout) planCard(card *lifecycle.Card) []piece {
	if card == nil {
		return nil
	}
	body := cardBody(card)
	if l.FitsCard != nil {
		pieces := planText(body, l.FitsCard)
		// The last piece needs room for the buttons as a fallback writes them.
		if last := len(pieces) - 1; last >= 0 && l.FitsCard(withButtons(pieces[last].text, card.Buttons)) {
			pieces[last].buttons = card.Buttons
			return pieces
		}
	}
	return planText(withButtons(body, card.Buttons), l.FitsText)
}

func cardBody(card *lifecycle.Card) richtext.Text {
	if card.Title == "" {
		return richtext.Literal(card.Text)
	}
	return addLine(richtext.Text{{Text: card.Title, Style: richtext.Bold}}, richtext.Span{Text: card.Text})
}

func withButtons(text richtext.Text, buttons []lifecycle.Button) richtext.Text {
	text = slices.Clone(text)
	for _, button := range buttons {
		text = addLine(text, richtext.Span{Text: button.Label, URL: button.URL})
	}
	return text
}

func addLine(text richtext.Text, line richtext.Span) richtext.Text {
	if line.Text == "" {
		return text
	}
	if len(text) > 0 {
		text = append(text, richtext.Span{Text: "\n"})
	}
	return append(text, line)
}

func (l Layout) write(planned piece, fallback bool) Content {
	file := planned.file
	if file != nil && (fallback || file.Kind == lifecycle.AttachmentVoice && !l.Voice) {
		file.Kind = lifecycle.AttachmentFile
	}
	if fallback {
		return Content{Text: withButtons(planned.text, planned.buttons).Plain(), File: file}
	}
	content := Content{Text: planned.text.Plain(), File: file, Buttons: planned.buttons}
	if l.Markup != nil && planned.text.Formatted() {
		content.Markup = l.Markup(planned.text)
	}
	return content
}
