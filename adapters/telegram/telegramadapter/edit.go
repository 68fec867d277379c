package telegramadapter

import (
	"context"

	"github.com/go-telegram/bot"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	}
	id, err := messageID(request.Part.PlatformMessageID)
	if err != nil {
		return nil, err
	}
	text, mode := textOf(content)
	_, err = a.api.EditMessageText(ctx, &bot.EditMessageTextParams{
		ChatID: request.Message.Target.ID, MessageID: id,
		Text: text, ParseMode: mode, ReplyMarkup: keyboardOf(content.Buttons),
	})
	if err != nil && !badRequest(err, "message is not modified") {
		return nil, a.failure(err)
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	id, err := messageID(request.Part.PlatformMessageID)
	if err != nil {
		return err
	}
	_, err = a.api.DeleteMessage(ctx, &bot.DeleteMessageParams{ChatID: request.Target.ID, MessageID: id})
	// A delete that is repeated after a lost answer finds its work done.
	if err != nil && !badRequest(err, "message to delete not found") {
		return a.failure(err)
	}
	return nil
}
