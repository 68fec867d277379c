package qa

import (
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// streamEnd is when a stream closes by itself. It is the Native of a streamed message.
type streamEnd time.Time

func isOpen(call *fake.Call, message *fake.Message) bool {
	end, _ := message.Native.(streamEnd)
	return message.Streaming && call.Account.Now().Before(time.Time(end))
}

// onOpenStream finds the stream that the request names.
func onOpenStream(change func(r request, m *fake.Message) *fake.Refusal) func(*fake.Call) fake.Response {
	return onOwnMessage(func(call *fake.Call, r request, message *fake.Message) fake.Response {
		switch {
		case message.Deleted:
			return call.Refuse(messageNotFound)
		case call.Repeated():
			return fake.JSON(http.StatusOK, onWire(message))
		case !isOpen(call, message):
			return call.Refuse(streamClosed)
		}
		return rewrite(call, message, func(m *fake.Message) *fake.Refusal { return change(r, m) })
	})
}

var appendToStream = onOpenStream(func(r request, m *fake.Message) *fake.Refusal {
	return request{Text: m.Text + r.Text}.write(m)
})

var stopStream = onOpenStream(func(r request, m *fake.Message) *fake.Refusal {
	m.Streaming = false
	return r.write(m)
})
