package qqbot

import (
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// lastChunk is the input_state that ends a stream.
const lastChunk = "10"

// showChunk has a message show a write, which holds the whole text so far.
func showChunk(params *fake.Params, m *fake.Message) (source string) {
	source = params.Get("content_raw")
	m.Text, m.Links, m.Forms, m.Streaming = source, nil, 0, params.Get("input_state") != lastChunk
	if params.Get("content_type") == "markdown" {
		m.ShowMarkdown(source)
	}
	return source
}

func startStream(call *fake.Call, chat *fake.Chat) fake.Response {
	switch params := call.Params(); {
	case chat.Kind != fake.Direct:
		return call.Refuse(unknownPath)
	case params.Get("input_mode") != "replace":
		return call.NotModelled()
	case params.Get("msg_id") == "":
		return call.Refuse(badMessageID)
	default:
		draft := &fake.Message{}
		return post(call, chat, draft, showChunk(params, draft))
	}
}

func continueStream(call *fake.Call, chat *fake.Chat) fake.Response {
	params := call.Params()
	m := chat.Visible(params.Get("stream_msg_id"))
	if m == nil || m.Sender != call.Account.UserID || !m.Streaming {
		return call.Refuse(badMessageID)
	}
	last, changed := storedOf(m), *m
	next := stored{at: last.at, answers: last.answers, source: showChunk(params, &changed)}
	next.index, _ = strconv.Atoi(params.Get("index"))
	refusal := checkWindow(call, chat, last.answers)
	switch {
	case refusal != nil:
	case next.index <= last.index:
		refusal = staleIndex
	case !strings.HasPrefix(next.source, last.source):
		refusal = prefixChanged
	default:
		refusal = checkSource(next.source, m)
	}
	if refusal != nil {
		return call.Refuse(refusal)
	}
	changed.Native, changed.Edited = next, true
	call.Edit(m, func(m *fake.Message) { *m = changed })
	return receiptOf(m)
}
