package discord

import (
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

func createMessage(r *request, in channel) (any, *fake.Refusal) {
	c := &content{flags: r.field("flags").Int() & creationFlags}
	draft := &fake.Message{Thread: in.thread, Silent: c.flags&suppressNotifications != 0}
	var refusal *fake.Refusal
	if draft.ReplyTo, refusal = replyTarget(r.field("message_reference"), in); refusal != nil {
		return nil, refusal
	}
	if refusal := c.fill(r, in, draft); refusal != nil {
		return nil, refusal
	}
	if nonce := r.field("nonce"); nonce.Type != gjson.Null {
		if utf8.RuneCountInString(nonce.String()) > nonceLimit {
			return nil, formError("nonce", "NONCE_TYPE_TOO_LONG", "Must be 25 or fewer characters long.")
		}
		c.nonce = echo(nonce)
		if r.field("enforce_nonce").Bool() && nonce.String() != "" {
			r.UseKey(nonce.String(), "", nonceWindow)
		}
	}
	posted := r.Post(in.chat, draft)[0]
	if posted.Deleted {
		return nil, sentAndDeleted
	}
	// A repeat gives the first message, which may be in another chat.
	return newOnWire(r.Account, r.Chat(posted.Chat), posted), nil
}

func replyTarget(reference gjson.Result, in channel) (string, *fake.Refusal) {
	id := reference.Get("message_id").String()
	switch channelID := reference.Get("channel_id").String(); {
	case reference.Type == gjson.Null:
		return "", nil
	case reference.Get("type").Int() != 0:
		// That is a forward.
		return "", fake.Unmodelled
	case id == "":
		return "", required("message_reference.message_id")
	case channelID != "" && channelID != in.id():
		return "", formError("message_reference", "REPLIES_CANNOT_REFERENCE_OTHER_CHANNEL", "Cannot reply to a message in a different channel")
	case in.message(id) != nil:
		return id, nil
	case reference.Get("fail_if_not_exists").Type == gjson.False:
		return "", nil
	default:
		return "", unknownReply
	}
}

func editMessage(r *request, in channel, message *fake.Message) (any, *fake.Refusal) {
	if message.Sender != r.Account.UserID {
		return nil, notAuthor
	}
	// Events that are yet to be sent share the old content.
	c, changed := *contentOf(message), *message
	if c.flags&voiceMessage != 0 {
		return nil, voiceEdited
	}
	c.editedAt = time.Now()
	c.flags |= r.field("flags").Int() & componentsV2
	if refusal := c.fill(r, in, &changed); refusal != nil {
		return nil, refusal
	}
	changed.Edited = true
	r.Edit(message, func(m *fake.Message) { *m = changed })
	return onWire(r.Account, in.chat, message), nil
}

// deleteMessage gives the bot no right to manage messages.
func deleteMessage(r *request, _ channel, message *fake.Message) (any, *fake.Refusal) {
	if message.Sender != r.Account.UserID {
		return nil, noPermission
	}
	r.Delete(message)
	return nil, nil
}

func getMessage(r *request, in channel, message *fake.Message) (any, *fake.Refusal) {
	return onWire(r.Account, in.chat, message), nil
}
