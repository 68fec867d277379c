package slackadapter

import (
	"cmp"
	"context"
	"strconv"

	"github.com/slack-go/slack"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	if content.File != nil {
		return a.sendFile(ctx, request, content)
	}
	options := append(optionsOf(content), a.metadata(request.IdempotencyKey, request.Message.Origin))
	if thread := threadOf(request.Message); thread != "" {
		options = append(options, slack.MsgOptionTS(thread))
	}
	part, err := a.write(ctx, request.Message.Target, options...)
	if err != nil {
		return nil, err
	}
	part.Kind = request.Unit.Kind
	return []lifecycle.Part{part}, nil
}

// write calls chat.postMessage, or the method that an option names.
func (a *adapter) write(ctx context.Context, target lifecycle.Target, options ...slack.MsgOption) (lifecycle.Part, error) {
	_, ts, written, err := a.api.PostMessageWithResponseContext(ctx, target.ID, options...)
	if err == nil && ts == "" {
		err = transport.ErrNoID
	}
	if err != nil {
		return lifecycle.Part{}, a.failure(err)
	}
	return lifecycle.Part{PlatformMessageID: ts, Kind: lifecycle.UnitText, ThreadID: written.ThreadTimestamp}, nil
}

// Edit leaves the metadata out, so that the message keeps the key and the origin of its send.
func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	}
	_, ts, _, err := a.api.UpdateMessageContext(ctx, request.Message.Target.ID, request.Part.PlatformMessageID, optionsOf(content)...)
	if err == nil && ts == "" {
		err = transport.ErrNoID
	}
	if err != nil {
		return nil, a.failure(err)
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	if request.Part.PlatformMessageID == "" {
		return units.Invalid("Slack gave no id for this upload, so it cannot be deleted")
	}
	_, ts, err := a.api.DeleteMessageContext(ctx, request.Target.ID, request.Part.PlatformMessageID)
	if err == nil && ts == "" {
		err = transport.ErrNoID
	}
	// A delete that is repeated after a lost answer finds its work done.
	if err != nil && codeOf(err) != "message_not_found" {
		return a.failure(err)
	}
	return nil
}

// threadOf is the thread that every unit goes into. Slack cannot answer one
// message, so a reply joins that message's thread.
func threadOf(message lifecycle.Message) string {
	return cmp.Or(message.ThreadID(), message.ReplyToID())
}

func optionsOf(content units.Content) []slack.MsgOption {
	options := []slack.MsgOption{slack.MsgOptionText(textOf(content), false)}
	if content.Markup == "" {
		options = append(options, slack.MsgOptionDisableMarkdown())
	}
	if len(content.Buttons) > 0 {
		options = append(options, slack.MsgOptionBlocks(cardOf(content)...))
	}
	return options
}

// textOf escapes plain text too, or "<!channel>" in it would ping everyone.
func textOf(content units.Content) string { return cmp.Or(content.Markup, escape(content.Text)) }

func cardOf(content units.Content) []slack.Block {
	// Unless it is verbatim, Slack turns a bare "@here" in a block into a mention.
	body := &slack.TextBlockObject{Type: slack.MarkdownType, Text: content.Markup, Verbatim: true}
	if content.Markup == "" {
		body = plainText(content.Text)
	}
	var buttons []slack.BlockElement
	for i, button := range content.Buttons {
		element := slack.NewButtonBlockElement("button-"+strconv.Itoa(i), button.Value, plainText(button.Label))
		buttons = append(buttons, element.WithURL(button.URL))
	}
	return []slack.Block{slack.NewSectionBlock(body, nil, nil), slack.NewActionBlock("", buttons...)}
}

func plainText(text string) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, escape(text), false, false)
}
