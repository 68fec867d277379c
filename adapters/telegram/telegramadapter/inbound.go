package telegramadapter

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/go-telegram/bot/models"

	"github.com/conform/conform/lifecycle"
)

// pass gives the gateway an event, unless its update held no message at all.
func (a *adapter) pass(ctx context.Context, event lifecycle.Event) error {
	if event.Message.ID == "" {
		return nil
	}
	_, err := a.Account.Gateway.Inbound(ctx, event)
	return err
}

func normalize(u models.Update, self *models.User) lifecycle.Event {
	edited := cmp.Or(u.EditedMessage, u.EditedChannelPost)
	m := cmp.Or(u.Message, u.ChannelPost, edited)
	if m == nil {
		return lifecycle.Event{}
	}
	text, entities := cmp.Or(m.Text, m.Caption), slices.Concat(m.Entities, m.CaptionEntities)
	event := lifecycle.Event{
		Class: lifecycle.ClassMessage, Mentioned: mentions(text, entities, self),
		Message: lifecycle.Message{
			ID: strconv.Itoa(m.ID), Target: targetOf(m), Sender: senderOf(m, self), Relation: relationOf(m),
			Payloads:  []lifecycle.Payload{{Text: text}},
			Timestamp: lifecycle.MillisOf(time.Unix(int64(cmp.Or(m.EditDate, m.Date)), 0)),
		},
	}
	switch {
	case text == "" && !hasMedia(m):
		// A service message, such as a new topic or member.
		event.Class = lifecycle.ClassIgnore
	case edited != nil:
		event.Class = lifecycle.ClassEdit
	case len(entities) > 0 && entities[0].Type == models.MessageEntityTypeBotCommand && entities[0].Offset == 0:
		event.Class = lifecycle.ClassCommand
	}
	return event
}

func hasMedia(m *models.Message) bool {
	return len(m.Photo) > 0 || m.Document != nil || m.Voice != nil || m.Audio != nil || m.Video != nil || m.VideoNote != nil || m.Sticker != nil
}

func targetOf(m *models.Message) lifecycle.Target {
	target := lifecycle.Target{Kind: lifecycle.TargetGroup, ID: strconv.FormatInt(m.Chat.ID, 10), Label: m.Chat.Title}
	// Outside a topic, message_thread_id only names a chain of replies.
	if m.IsTopicMessage {
		target.Kind, target.ThreadID = lifecycle.TargetThread, strconv.Itoa(m.MessageThreadID)
	}
	switch m.Chat.Type {
	case models.ChatTypePrivate:
		target.Kind = lifecycle.TargetDirect
	case models.ChatTypeChannel:
		target.Kind = lifecycle.TargetChannel
	}
	return target
}

func senderOf(m *models.Message, self *models.User) *lifecycle.Sender {
	switch {
	case m.SenderChat != nil:
		// From is then a stand-in bot, though a human wrote it.
		return &lifecycle.Sender{ID: strconv.FormatInt(m.SenderChat.ID, 10), Name: m.SenderChat.Title}
	case m.From != nil:
		return &lifecycle.Sender{ID: strconv.FormatInt(m.From.ID, 10), Name: m.From.FirstName, IsBot: m.From.IsBot, IsSelf: m.From.ID == self.ID}
	default:
		return nil
	}
}

// relationOf knows that in a topic, a message that answers nothing points at the first one.
func relationOf(m *models.Message) *lifecycle.Relation {
	answered := m.ReplyToMessage
	if answered == nil || m.IsTopicMessage && answered.ID == m.MessageThreadID {
		return nil
	}
	relation := &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: strconv.Itoa(answered.ID)}
	if m.Quote != nil {
		relation.Quote = m.Quote.Text
	}
	return relation
}

// mentions looks for @username, alone or after a command. Entities count UTF-16 units.
func mentions(text string, entities []models.MessageEntity, self *models.User) bool {
	encoded := utf16.Encode([]rune(text))
	return slices.ContainsFunc(entities, func(e models.MessageEntity) bool {
		if e.User != nil {
			return e.User.ID == self.ID
		}
		addresses := e.Type == models.MessageEntityTypeMention || e.Type == models.MessageEntityTypeBotCommand
		if !addresses || e.Offset < 0 || e.Length < 0 || e.Length > len(encoded)-e.Offset {
			return false
		}
		_, name, named := strings.Cut(string(utf16.Decode(encoded[e.Offset:e.Offset+e.Length])), "@")
		return named && strings.EqualFold(name, self.Username)
	})
}
