package discordadapter

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/bwmarrin/discordgo"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const buttonsInRow = 5

// shown is what a message shows. An edit keeps the fields that it omits, so none is.
type shown struct {
	Content    string                       `json:"content"`
	Components []discordgo.MessageComponent `json:"components"`
	// Without this, on an edit too, every mention in the text would notify.
	AllowedMentions discordgo.MessageAllowedMentions `json:"allowed_mentions"`
}

type newMessage struct {
	shown
	Nonce        string                      `json:"nonce"`
	EnforceNonce bool                        `json:"enforce_nonce"`
	Flags        discordgo.MessageFlags      `json:"flags,omitempty"`
	Reference    *discordgo.MessageReference `json:"message_reference,omitempty"`
	Attachments  []voiceNote                 `json:"attachments,omitempty"`
}

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	// A nonce holds 25 characters, and a WriteKey has 24.
	message := &newMessage{shown: show(content), Nonce: lifecycle.WriteKey(request.IdempotencyKey), EnforceNonce: true}
	if request.Message.Silent {
		message.Flags = discordgo.MessageFlagsSuppressNotifications
	}
	if replyTo := units.ReplyToID(request); replyTo != "" {
		message.Reference = &discordgo.MessageReference{MessageID: replyTo, FailIfNotExists: new(false)}
	}
	thread := threadOf(request.Message)
	post := call{method: http.MethodPost, path: []string{"channels", cmp.Or(thread, request.Message.Target.ID), "messages"}, body: message}
	if content.File != nil {
		if post.files, err = a.attach(ctx, message, *content.File); err != nil {
			return nil, err
		}
	}
	sent, err := a.write(ctx, post)
	if errorCode(err) == discordgo.ErrCodeUnknownMessage {
		return nil, &lifecycle.Failure{Kind: lifecycle.KindConflict, Sent: lifecycle.SentMaybe, Message: "an earlier attempt landed, and has been deleted"}
	} else if err != nil {
		return nil, a.failure(err)
	}
	part := lifecycle.Part{PlatformMessageID: sent.ID, Kind: request.Unit.Kind, ThreadID: thread}
	if sent.MessageReference != nil {
		part.ReplyToID = sent.MessageReference.MessageID
	}
	return []lifecycle.Part{part}, nil
}

func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	}
	if _, err := a.write(ctx, call{method: http.MethodPatch, path: pathOf(request.Message, request.Part), body: show(content)}); err != nil {
		return nil, a.failure(err)
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	err := a.do(ctx, call{method: http.MethodDelete, path: pathOf(lifecycle.Message{Target: request.Target}, request.Part)}, nil)
	// A delete that is repeated after a lost answer finds its work done.
	if err != nil && errorCode(err) != discordgo.ErrCodeUnknownMessage {
		return a.failure(err)
	}
	return nil
}

// write makes a call that is answered with a message.
func (a *adapter) write(ctx context.Context, c call) (*discordgo.Message, error) {
	var written discordgo.Message
	err := a.do(ctx, c, &written)
	if err == nil && written.ID == "" {
		err = transport.ErrNoID
	}
	return &written, err
}

// threadOf allows for a target whose id is the thread's own, since a thread is a channel.
func threadOf(message lifecycle.Message) string {
	if message.Target.Kind == lifecycle.TargetThread {
		return cmp.Or(message.ThreadID(), message.Target.ID)
	}
	return message.ThreadID()
}

func pathOf(message lifecycle.Message, part lifecycle.Part) []string {
	return []string{"channels", cmp.Or(part.ThreadID, message.ThreadID(), message.Target.ID), "messages", part.PlatformMessageID}
}

func show(content units.Content) shown {
	s := shown{
		Content: cmp.Or(content.Markup, escape(content.Text)), Components: []discordgo.MessageComponent{},
		AllowedMentions: discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}},
	}
	for buttons := range slices.Chunk(content.Buttons, buttonsInRow) {
		var row discordgo.ActionsRow
		for _, button := range buttons {
			key := discordgo.Button{Label: button.Label, Style: discordgo.LinkButton, URL: button.URL}
			if button.URL == "" {
				key.Style, key.CustomID = discordgo.SecondaryButton, cmp.Or(button.Value, button.Label)
			}
			row.Components = append(row.Components, key)
		}
		s.Components = append(s.Components, row)
	}
	return s
}

func (a *adapter) attach(ctx context.Context, message *newMessage, source lifecycle.Attachment) ([]*discordgo.File, error) {
	file, err := attachment.Load(ctx, a.api.Client, source)
	if err != nil {
		return nil, err
	}
	if isVoice(source) {
		message.Flags |= discordgo.MessageFlagsIsVoiceMessage
		message.Attachments = []voiceNote{describeVoice(file)}
	}
	return []*discordgo.File{{Name: file.Name, ContentType: file.MimeType, Reader: bytes.NewReader(file.Data)}}, nil
}
