package matrixadapter

import (
	"cmp"
	"context"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	message := textEvent(content, request.Message.Silent)
	if content.File != nil {
		if err := a.attach(ctx, message, *content.File); err != nil {
			return nil, err
		}
	}
	part := lifecycle.Part{Kind: request.Unit.Kind, ThreadID: request.Message.ThreadID(), ReplyToID: units.ReplyToID(request)}
	message.RelatesTo = relation(id.EventID(part.ThreadID), id.EventID(part.ReplyToID))
	if part.PlatformMessageID, err = a.post(ctx, request.Message, message, request.IdempotencyKey); err != nil {
		return nil, err
	}
	return []lifecycle.Part{part}, nil
}

func (a *adapter) post(ctx context.Context, envelope lifecycle.Message, message *event.MessageEventContent, key string) (string, error) {
	return a.eventID(a.api.SendMessageEvent(ctx, id.RoomID(envelope.Target.ID), event.EventMessage, tagged(message, envelope.Origin),
		mautrix.ReqSendEvent{TransactionID: key}))
}

// eventID reads the answer to a write.
func (a *adapter) eventID(answer *mautrix.RespSendEvent, err error) (string, error) {
	if err == nil && (answer == nil || answer.EventID == "") {
		err = transport.ErrNoID
	}
	if err != nil {
		return "", a.failure(err)
	}
	return answer.EventID.String(), nil
}

func textEvent(content units.Content, silent bool) *event.MessageEventContent {
	// Without an empty list of mentions, "@room" in the body would ping everyone.
	message := &event.MessageEventContent{MsgType: event.MsgText, Body: content.Text, Mentions: &event.Mentions{}}
	if silent {
		message.MsgType = event.MsgNotice
	}
	if content.Markup != "" {
		message.Format, message.FormattedBody = event.FormatHTML, content.Markup
	}
	return message
}

// attach uploads a file, and turns the message's text into its caption. A file
// cannot also be a notice, so it is never silent.
func (a *adapter) attach(ctx context.Context, message *event.MessageEventContent, source lifecycle.Attachment) error {
	file, err := attachment.Load(ctx, a.api.Client, source)
	if err != nil {
		return err
	}
	uploaded, err := a.api.UploadBytesWithName(ctx, file.Data, file.MimeType, file.Name)
	if err == nil && uploaded.ContentURI.IsEmpty() {
		err = transport.ErrNoID
	}
	if err != nil {
		return transport.BeforePost(a.failure(err))
	}
	message.URL = uploaded.ContentURI.CUString()
	message.FileName, message.Body = file.Name, cmp.Or(message.Body, file.Name)
	message.Info = &event.FileInfo{MimeType: file.MimeType, Size: len(file.Data)}
	switch source.Kind {
	case lifecycle.AttachmentImage:
		message.MsgType = event.MsgImage
	case lifecycle.AttachmentVoice:
		message.MsgType, message.MSC3245Voice = event.MsgAudio, &event.MSC3245Voice{}
	default:
		message.MsgType = event.MsgFile
	}
	return nil
}

func relation(thread, replyTo id.EventID) *event.RelatesTo {
	if thread == "" && replyTo == "" {
		return nil
	}
	relates := &event.RelatesTo{}
	if replyTo != "" {
		relates.SetReplyTo(replyTo)
	}
	if thread != "" {
		// A client without threads shows the message as a reply to the root.
		relates.SetThread(thread, thread)
	}
	return relates
}
