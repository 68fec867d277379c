package nextcloudtalk

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

var roomTypes = map[fake.ChatKind]int{fake.Direct: 1, fake.Group: 2, fake.Forum: 3}

type chatMessage struct {
	ID          int          `json:"id" xml:"id"`
	Token       string       `json:"token" xml:"token"`
	ActorType   string       `json:"actorType" xml:"actorType"`
	ActorID     string       `json:"actorId" xml:"actorId"`
	Timestamp   int64        `json:"timestamp" xml:"timestamp"`
	Message     string       `json:"message" xml:"message"`
	MessageType string       `json:"messageType" xml:"messageType"`
	ReferenceID string       `json:"referenceId" xml:"referenceId"`
	Parent      *chatMessage `json:"parent,omitempty" xml:"parent,omitempty"`
}

func onWire(m *fake.Message) *chatMessage {
	w, _ := m.Native.(written)
	c := &chatMessage{
		ID: number(m.ID), Token: m.Chat, Timestamp: m.SentAt.Unix(), Message: cmp.Or(w.message, m.Text), MessageType: "comment", ReferenceID: w.referenceID,
	}
	if c.ActorType, c.ActorID, _ = strings.Cut(m.Sender, "/"); m.Deleted {
		c.Message, c.MessageType = "Message deleted by {actor}", "comment_deleted"
	}
	return c
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return max(n, 0)
}

func getRoom(call *fake.Call) fake.Response {
	chat := call.Chat(call.HTTP.PathValue("room"))
	if chat == nil {
		return call.Refuse(notFound)
	}
	return answer(call, http.StatusOK, struct {
		Token string `json:"token" xml:"token"`
		Type  int    `json:"type" xml:"type"`
		Name  string `json:"displayName" xml:"displayName"`
	}{chat.ID, roomTypes[chat.Kind], roomName})
}

func history(call *fake.Call) fake.Response {
	chat, params := call.Chat(call.HTTP.PathValue("room")), call.Params()
	switch future := params.Get("lookIntoFuture"); {
	case chat == nil:
		return call.Refuse(notFound)
	case future == "":
		return call.Refuse(badRequest)
	case future != "0":
		return call.NotModelled()
	}
	below, limit := number(params.Get("lastKnownMessageId")), min(cmp.Or(number(params.Get("limit")), defaultPage), pageLimit)
	if below > 0 && params.Get("includeLastKnown") == "1" {
		below++
	}
	var page []chatMessage
	for _, m := range slices.Backward(chat.Timeline()) {
		if len(page) == limit {
			break
		} else if below == 0 || number(m.ID) < below {
			listed := onWire(m)
			if parent := chat.Message(m.ReplyTo); parent != nil {
				listed.Parent = onWire(parent)
			}
			page = append(page, *listed)
		}
	}
	if len(page) == 0 {
		return fake.Response{Status: http.StatusNotModified}
	}
	response := answer(call, http.StatusOK, page)
	response.Header = http.Header{"X-Chat-Last-Given": {strconv.Itoa(page[len(page)-1].ID)}}
	return response
}
