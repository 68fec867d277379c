package telegram

import (
	"reflect"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// rewrite gives the content that an edit asks for, in place of old.
type rewrite func(call *fake.Call, old content) (*content, *fake.Refusal)

func replaceText(call *fake.Call, old content) (*content, *fake.Refusal) {
	if old.media != nil {
		return nil, invalid("there is no text in the message to edit")
	}
	if call.Params().Get("rich_message") != "" {
		return readRich(call)
	}
	c, refusal := readText(call)
	if refusal == textTooLong {
		return nil, editTooLong
	}
	return c, refusal
}

func replaceCaption(call *fake.Call, old content) (*content, *fake.Refusal) {
	if old.media == nil {
		return nil, invalid("there is no caption in the message to edit")
	}
	caption, refusal := sourceIn(call, "caption", "caption_entities").parse(captionLimit, invalid("MEDIA_CAPTION_TOO_LONG"))
	return &content{formatted: caption, media: old.media}, refusal
}

func keepContent(_ *fake.Call, old content) (*content, *fake.Refusal) { return &old, nil }

// edit also replaces the keyboard: one that is not sent again is removed.
func edit(change rewrite) chatMethod {
	return func(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
		message := chat.Visible(call.Params().Get("message_id"))
		if message == nil {
			return nil, editNotFound
		}
		if message.Sender != call.Account.UserID {
			return nil, cannotEdit
		}
		old := contentOf(message)
		c, refusal := change(call, *old)
		if refusal != nil {
			return nil, refusal
		}
		if c.keyboard, refusal = readKeyboard(call.Params().Get("reply_markup")); refusal != nil {
			return nil, refusal
		}
		if c.editDate = old.editDate; reflect.DeepEqual(c, old) {
			return nil, notModified
		}
		c.editDate = time.Now().Unix()
		call.Edit(message, c.show)
		return onWire(chat, message), nil
	}
}

// mayDelete holds for a bot that is no administrator.
func mayDelete(call *fake.Call, chat *fake.Chat, message *fake.Message) bool {
	return message.Sender == call.Account.UserID || chat.Kind == fake.Direct
}

func deleteMessage(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	message := chat.Visible(call.Params().Get("message_id"))
	if message == nil {
		return nil, deleteNotFound
	}
	if !mayDelete(call, chat, message) {
		return nil, cannotDelete
	}
	call.Delete(message)
	return true, nil
}

func deleteMessages(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	ids := gjson.Parse(call.Params().Get("message_ids"))
	if !ids.IsArray() {
		return nil, invalid("message identifiers are not specified")
	}
	if len(ids.Array()) > deleteLimit {
		return nil, invalid("too many message identifiers specified")
	}
	var found []*fake.Message
	for _, id := range ids.Array() {
		if message := chat.Visible(id.String()); message != nil {
			if !mayDelete(call, chat, message) {
				return nil, cannotDelete
			}
			found = append(found, message)
		}
	}
	for _, message := range found {
		call.Delete(message)
	}
	return true, nil
}
