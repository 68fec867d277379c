package telegramadapter

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// generalTopic is a forum's default topic. Telegram refuses a send that names it.
const generalTopic = "1"

// route is where and how a message arrives. Every send method takes all of it.
type route struct {
	chat   string
	topic  int
	reply  *models.ReplyParameters
	silent bool
}

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	to, err := routeOf(request)
	if err != nil {
		return nil, err
	}
	var sent *models.Message
	if content.File == nil {
		sent, err = a.sendText(ctx, to, content)
	} else {
		sent, err = a.sendFile(ctx, to, content)
	}
	if err == nil && sent.ID == 0 {
		err = transport.ErrNoID
	}
	if err != nil {
		return nil, a.failure(err)
	}
	return []lifecycle.Part{partOf(sent, to, request.Unit.Kind)}, nil
}

func routeOf(request lifecycle.SendRequest) (to route, err error) {
	message := request.Message
	to = route{chat: message.Target.ID, silent: message.Silent}
	if topic := message.ThreadID(); topic != "" && topic != generalTopic {
		if to.topic, err = messageID(topic); err != nil {
			return route{}, err
		}
	}
	if replyTo := units.ReplyToID(request); replyTo != "" {
		to.reply = &models.ReplyParameters{AllowSendingWithoutReply: true}
		if to.reply.MessageID, err = messageID(replyTo); err != nil {
			return route{}, err
		}
		if quote := message.Relation.Quote; utf8.RuneCountInString(quote) <= maxQuote {
			to.reply.Quote = quote
		}
	}
	return to, nil
}

func messageID(id string) (int, error) {
	number, err := strconv.Atoi(id)
	if err != nil {
		return 0, units.Invalid(fmt.Sprintf("%q is not a Telegram message id", id))
	}
	return number, nil
}

func (a *adapter) sendText(ctx context.Context, to route, content units.Content) (*models.Message, error) {
	text, mode := textOf(content)
	return a.api.SendMessage(ctx, &bot.SendMessageParams{
		Text: text, ParseMode: mode, ReplyMarkup: keyboardOf(content.Buttons),
		ChatID: to.chat, MessageThreadID: to.topic, ReplyParameters: to.reply, DisableNotification: to.silent,
	})
}

// sendFile uploads even a file that has a URL, since Telegram fetches only a few
// types of document by itself.
func (a *adapter) sendFile(ctx context.Context, to route, content units.Content) (*models.Message, error) {
	file, err := attachment.Load(ctx, a.Client, *content.File)
	if err != nil {
		return nil, err
	}
	upload := &models.InputFileUpload{Filename: file.Name, Data: bytes.NewReader(file.Data)}
	caption, mode := textOf(content)
	switch content.File.Kind {
	case lifecycle.AttachmentImage:
		return a.api.SendPhoto(ctx, &bot.SendPhotoParams{
			Photo: upload, Caption: caption, ParseMode: mode,
			ChatID: to.chat, MessageThreadID: to.topic, ReplyParameters: to.reply, DisableNotification: to.silent,
		})
	case lifecycle.AttachmentVoice:
		return a.api.SendVoice(ctx, &bot.SendVoiceParams{
			Voice: upload, Caption: caption, ParseMode: mode,
			ChatID: to.chat, MessageThreadID: to.topic, ReplyParameters: to.reply, DisableNotification: to.silent,
		})
	default:
		// Left to detect the type, Telegram could make a refused voice note again.
		return a.api.SendDocument(ctx, &bot.SendDocumentParams{
			Document: upload, Caption: caption, ParseMode: mode, DisableContentTypeDetection: true,
			ChatID: to.chat, MessageThreadID: to.topic, ReplyParameters: to.reply, DisableNotification: to.silent,
		})
	}
}

func textOf(content units.Content) (string, models.ParseMode) {
	if content.Markup != "" {
		return content.Markup, models.ParseModeHTML
	}
	return content.Text, ""
}

func keyboardOf(buttons []lifecycle.Button) models.ReplyMarkup {
	if len(buttons) == 0 {
		return nil
	}
	var rows [][]models.InlineKeyboardButton
	for _, button := range buttons {
		key := models.InlineKeyboardButton{Text: button.Label, URL: button.URL}
		if button.URL == "" {
			key.CallbackData = cmp.Or(button.Value, button.Label)
		}
		rows = append(rows, []models.InlineKeyboardButton{key})
	}
	return &models.InlineKeyboardMarkup{InlineKeyboard: rows}
}

// partOf reports what Telegram made, which may be less than was asked for.
func partOf(sent *models.Message, to route, kind lifecycle.UnitKind) lifecycle.Part {
	part := lifecycle.Part{PlatformMessageID: strconv.Itoa(sent.ID), Kind: kind}
	if sent.IsTopicMessage {
		part.ThreadID = strconv.Itoa(sent.MessageThreadID)
	}
	// In a topic, a message that answers nothing points at the topic's first one.
	if answered := sent.ReplyToMessage; answered != nil && to.reply != nil && answered.ID == to.reply.MessageID {
		part.ReplyToID = strconv.Itoa(answered.ID)
	}
	return part
}
