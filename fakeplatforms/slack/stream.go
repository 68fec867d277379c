package slack

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

func isStreaming(call *fake.Call, m *fake.Message) bool {
	return m.Streaming && call.Account.Now().Before(contentOf(m).streamEnd)
}

func startStream(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	params := call.Params()
	draft := &fake.Message{Thread: threadOf(chat, params.Get("thread_ts")), Streaming: true}
	switch {
	case params.Get("thread_ts") == "":
		return nil, missingField("thread_ts")
	case draft.Thread == "":
		return nil, threadNotFound
	case chat.Kind == fake.Direct:
	case params.Get("recipient_team_id") == "":
		return nil, invalid("missing_recipient_team_id")
	case params.Get("recipient_user_id") == "":
		return nil, invalid("missing_recipient_user_id")
	}
	c := &content{isMarkdown: true, streamEnd: call.Account.Now().Add(streamLifetime)}
	if refusal := c.extend(params); refusal != nil {
		return nil, refusal
	}
	if refusal := c.show(call, draft); refusal != nil {
		return nil, refusal
	}
	return object{"channel": chat.ID, "ts": call.Post(chat, draft)[0].ID}, nil
}

// extend adds a request's delta to a stream. Of its chunks, only text shows.
func (c *content) extend(params *fake.Params) *fake.Refusal {
	var chunks json.RawMessage
	if refusal := readList(&chunks, params.Get("chunks"), "invalid_chunks"); refusal != nil {
		return refusal
	}
	delta := params.Get("markdown_text")
	for _, text := range gjson.GetBytes(chunks, `#(type=="markdown_text")#.text`).Array() {
		delta += text.String()
	}
	if c.text += strings.ToValidUTF8(delta, "\uFFFD"); length(delta) > markdownLimit || length(c.text) > textLimit {
		return tooLong
	}
	return nil
}

// extendOpenStream finds the stream that a request names, and gives its content with the delta.
func extendOpenStream(call *fake.Call, chat *fake.Chat) (*fake.Message, *content, *fake.Refusal) {
	message, refusal := ownMessage(call, chat, notOwnStream)
	if refusal != nil {
		return nil, nil, refusal
	}
	if !isStreaming(call, message) {
		return nil, nil, notStreaming
	}
	c := *contentOf(message)
	return message, &c, c.extend(call.Params())
}

func appendStream(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	message, c, refusal := extendOpenStream(call, chat)
	if refusal != nil {
		return nil, refusal
	}
	if call.Params().Get("markdown_text") == "" && call.Params().Get("chunks") == "" {
		return nil, noText
	}
	return object{"channel": chat.ID, "ts": message.ID}, c.replace(call, message, true)
}

func stopStream(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	message, c, refusal := extendOpenStream(call, chat)
	if refusal != nil {
		return nil, refusal
	}
	if refusal := readList(&c.blocks, call.Params().Get("blocks"), "invalid_blocks_format"); refusal != nil {
		return nil, refusal
	}
	if refusal := c.readMetadata(call.Params().Get("metadata")); refusal != nil {
		return nil, refusal
	}
	if refusal := c.replace(call, message, false); refusal != nil {
		return nil, refusal
	}
	return answerWith(message), nil
}
