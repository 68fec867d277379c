package teams

import (
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// stream is the Native of a streamed message.
type stream struct {
	end      time.Time
	sequence int64
}

// streamInfo is the entity that makes an activity part of a stream.
func streamInfo(call *fake.Call) gjson.Result {
	if found := entities(call, "streaminfo"); len(found) > 0 {
		return found[0]
	}
	return gjson.Result{}
}

// readChunk reads a typing activity, which holds all the text so far.
func readChunk(call *fake.Call, chat *fake.Chat) (draft *fake.Message, sequence int64, _ *fake.Refusal) {
	draft, sequence = &fake.Message{Streaming: true}, streamInfo(call).Get("streamSequence").Int()
	if params := call.Params(); params.Get("type") != "typing" || params.Get("text") == "" || sequence < 1 {
		return nil, 0, badActivity
	}
	return draft, sequence, showText(call, chat, draft)
}

func startStream(call *fake.Call, in place) fake.Response {
	if in.Kind != fake.Direct {
		return call.Refuse(noStreamHere)
	}
	draft, sequence, refusal := readChunk(call, in.Chat)
	if refusal != nil {
		return call.Refuse(refusal)
	}
	draft.Native = stream{call.Account.Now().Add(streamLifetime), sequence}
	return fake.JSON(http.StatusCreated, fake.Object{"id": call.Post(in.Chat, draft)[0].ID})
}

func continueStream(call *fake.Call, in place) fake.Response {
	message, refusal := ownMessage(call, in.Chat, streamInfo(call).Get("streamId").Str)
	if refusal == nil {
		refusal = advance(call, in.Chat, message)
	}
	if refusal != nil {
		return call.Refuse(refusal)
	}
	return accepted
}

func advance(call *fake.Call, chat *fake.Chat, message *fake.Message) *fake.Refusal {
	s, _ := message.Native.(stream)
	switch {
	case !message.Streaming:
		return streamEnded
	case !call.Account.Now().Before(s.end):
		return streamExpired
	case streamInfo(call).Get("streamType").Str == "final":
		return rewrite(call, chat, message)
	}
	draft, sequence, refusal := readChunk(call, chat)
	if refusal != nil {
		return refusal
	} else if sequence <= s.sequence {
		return outOfOrder
	}
	call.Edit(message, func(m *fake.Message) {
		takeContent(m, draft)
		m.Native = stream{s.end, sequence}
	})
	return nil
}
