package units

import (
	"encoding/json"

	"github.com/conform/conform/lifecycle"
)

// Content is a unit's payload: what one platform message shows.
type Content struct {
	// Text is the body or the caption, to be shown as typed.
	Text string `json:"text,omitempty"`
	// Markup is the same text in the platform's own markup. It is empty when
	// there is no formatting to show, and in a fallback.
	Markup  string                `json:"markup,omitempty"`
	File    *lifecycle.Attachment `json:"file,omitempty"`
	Buttons []lifecycle.Button    `json:"buttons,omitempty"`
}

func (c Content) kind() lifecycle.UnitKind {
	switch {
	case len(c.Buttons) > 0:
		return lifecycle.UnitCard
	case c.File == nil:
		return lifecycle.UnitText
	case c.File.Kind == lifecycle.AttachmentVoice:
		return lifecycle.UnitVoice
	default:
		return lifecycle.UnitMedia
	}
}

// Read decodes a unit that a Layout rendered. Its error is a *lifecycle.Failure.
func Read(unit lifecycle.Unit) (Content, error) {
	var content Content
	if err := json.Unmarshal(unit.Payload, &content); err != nil {
		return Content{}, Invalid("the unit was not rendered by this adapter: " + err.Error())
	}
	return content, nil
}

// ReadEdit is Read for an edit, which cannot put a file into a message.
func ReadEdit(unit lifecycle.Unit) (Content, error) {
	content, err := Read(unit)
	if content.File != nil {
		return Content{}, Invalid("an edit cannot carry a file; send it as a new message")
	}
	return content, err
}

// Invalid is the failure of a unit that was turned down before any request.
func Invalid(reason string) *lifecycle.Failure {
	return &lifecycle.Failure{Kind: lifecycle.KindInvalidPayload, Sent: lifecycle.SentNo, Message: reason}
}

// ReplyToID is the platform message that this unit answers. Only a message's
// first unit answers one.
func ReplyToID(request lifecycle.SendRequest) string {
	if request.Unit.Index > 0 {
		return ""
	}
	return request.Message.ReplyToID()
}
