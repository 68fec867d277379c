package slack

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	socketPath = "/link"
	// envelopeID has the shape of a UUID, and holds the event's number and its offer.
	envelopeID = "%08x-%04x-4000-8000-00%s"
)

func openConnection(call *fake.Call) (any, *fake.Refusal) {
	query := "?ticket=" + call.Account.Handle + "&app_id=" + appID(call.Account.UserID)
	return object{"url": call.SocketURL() + socketPath + "/" + query}, nil
}

func routeSocket(call *fake.Call) (fake.Credential, fake.Endpoint) {
	return fake.Credential{Handle: call.Params().Get("ticket")}, fake.Endpoint{
		Name: "socket", Effect: fake.Receive, Public: true,
		Handle: func(call *fake.Call) fake.Response {
			if call.Account == nil {
				return call.Refuse(noSuchPage)
			}
			return fake.Response{Socket: socketMode}
		},
	}
}

// Clients hang up after 30 s without a ping.
var socketMode = &fake.SocketDialect{Opened: greet, Frame: envelope, Received: takeAck, PingEvery: 5 * time.Second}

func greet(socket *fake.Socket) {
	socket.Send(fake.Encode(object{
		"type": "hello", "num_connections": 1, "connection_info": object{"app_id": appID(socket.Account.UserID)},
		"debug_info": object{"host": "conform", "approximate_connection_time": 18060},
	}))
	socket.Subscribe(0)
}

func envelope(_ *fake.Socket, event *fake.Event) []byte {
	reason := ""
	if retries(event) > 0 {
		reason = "timeout"
	}
	return fake.Encode(object{
		"type": "events_api", "envelope_id": fmt.Sprintf(envelopeID, event.Number, uint16(event.Offers), event.Bot.UserID[1:]),
		"payload": callback(event), "accepts_response_payload": false, "retry_attempt": retries(event), "retry_reason": reason,
	})
}

// takeAck passes over any other frame.
func takeAck(socket *fake.Socket, frame []byte) {
	var number, offer int
	var bot string
	_, err := fmt.Sscanf(gjson.GetBytes(frame, "envelope_id").Str, envelopeID, &number, &offer, &bot)
	if err == nil && bot == socket.Account.UserID[1:] {
		socket.Acknowledge(number)
	}
}
