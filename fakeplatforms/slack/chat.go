package slack

import (
	"cmp"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

type messageAnswer struct {
	OK       bool         `json:"ok"`
	Channel  string       `json:"channel"`
	TS       string       `json:"ts"`
	Text     string       `json:"text,omitempty"`
	Message  *wireMessage `json:"message"`
	Warning  string       `json:"warning,omitempty"`
	Metadata object       `json:"response_metadata,omitempty"`
}

func answerWith(m *fake.Message) *messageAnswer {
	return &messageAnswer{OK: true, Channel: m.Chat, TS: m.ID, Message: onWire(m, true)}
}

func postMessage(call *fake.Call) (any, *fake.Refusal) {
	params := call.Params()
	channel := params.Get("channel")
	if channel == "" {
		return nil, missingField("channel")
	}
	chat := call.ChatOrDirect(channel)
	if chat == nil {
		// A channel's name is its id in lower case.
		if chat = call.Chat(strings.ToUpper(strings.TrimPrefix(channel, "#"))); chat == nil {
			return nil, channelNotFound
		}
	}
	c := &content{}
	if refusal := c.read(params); refusal != nil {
		return nil, refusal
	}
	wasCut := c.cut()
	draft := &fake.Message{Thread: threadOf(chat, params.Get("thread_ts"))}
	c.broadcast = draft.Thread != "" && isTrue(params.Get("reply_broadcast"))
	if refusal := c.show(call, draft); refusal != nil {
		return nil, refusal
	}
	answer := answerWith(call.Post(chat, draft)[0])
	if wasCut {
		answer.Warning, answer.Metadata = "message_truncated", object{"warnings": []string{"message_truncated"}}
	}
	return answer, nil
}

// threadOf is the thread that a post with this thread_ts joins. One that names
// no message is posted at the top level.
func threadOf(chat *fake.Chat, ts string) string {
	parent := chat.Message(ts)
	if parent == nil {
		return ""
	}
	return cmp.Or(parent.Thread, parent.ID)
}

func ownMessage(call *fake.Call, chat *fake.Chat, notOwn *fake.Refusal) (*fake.Message, *fake.Refusal) {
	message := chat.Visible(call.Params().Get("ts"))
	switch {
	case message == nil:
		return nil, messageNotFound
	case message.Sender != call.Account.UserID:
		return nil, notOwn
	default:
		return message, nil
	}
}

func update(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	message, refusal := ownMessage(call, chat, cannotUpdate)
	if refusal != nil {
		return nil, refusal
	}
	if isStreaming(call, message) {
		return nil, stillStreaming
	}
	if length(call.Params().Get("text")) > updateLimit {
		return nil, tooLong
	}
	c := *contentOf(message)
	if refusal := c.read(call.Params()); refusal != nil {
		return nil, refusal
	}
	c.editedAt, c.streamEnd = time.Now(), time.Time{}
	if refusal := c.replace(call, message, false); refusal != nil {
		return nil, refusal
	}
	answer := answerWith(message)
	answer.Text = c.text
	return answer, nil
}

// replace puts the content in a message, unless it cannot be shown.
func (c *content) replace(call *fake.Call, message *fake.Message, streaming bool) *fake.Refusal {
	changed := *message
	changed.Edited, changed.Streaming = true, streaming
	if refusal := c.show(call, &changed); refusal != nil {
		return refusal
	}
	call.Edit(message, func(m *fake.Message) { *m = changed })
	return nil
}

func remove(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	message, refusal := ownMessage(call, chat, cannotDelete)
	if refusal != nil {
		return nil, refusal
	}
	call.Delete(message)
	return object{"channel": chat.ID, "ts": message.ID}, nil
}
