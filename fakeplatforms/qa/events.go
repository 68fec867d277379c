package qa

import (
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	fake "github.com/conform/conform/fakeplatforms"
)

const longestPoll = time.Minute

type wireEvent struct {
	Number   int            `json:"number"`
	Type     fake.EventKind `json:"type"`
	Chat     string         `json:"chat"`
	ChatKind fake.ChatKind  `json:"chatKind"`
	Message  wireMessage    `json:"message"`
}

// Announce implements [fake.Announcer]. Every bot is told of everything.
func (Dialect) Announce(event fake.Event) []fake.Event { return []fake.Event{event} }

func events(call *fake.Call) fake.Response {
	var r struct {
		Ack    int   `json:"ack"`
		After  int   `json:"after"`
		WaitMs int64 `json:"waitMs"`
	}
	if json.Unmarshal(call.Body, &r) != nil {
		return call.Refuse(badRequest)
	}
	call.Acknowledge(r.Ack)
	wait := time.Duration(min(r.WaitMs, longestPoll.Milliseconds())) * time.Millisecond
	offered, _ := call.Poll(fake.Poll{After: r.After, Limit: pageLimit, Wait: wait})
	list := make([]wireEvent, len(offered))
	for i, e := range offered {
		list[i] = wireEvent{e.Number, e.Kind, e.Chat.ID, e.Chat.Kind, onWire(&e.Message)}
	}
	return fake.JSON(http.StatusOK, struct {
		Events []wireEvent `json:"events"`
	}{list})
}
