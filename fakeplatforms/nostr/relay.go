package nostr

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// An event's id is known for as long as the relay stores it.
const forEver = 1<<63 - 1

// unreadable is what the human's app shows for a message that it cannot decrypt.
const unreadable = "(cannot decrypt)"

var relay = &fake.SocketDialect{
	Opened: func(socket *fake.Socket) { socket.Native = subscriptions{} },
	Route:  routeFrame, Received: received, Frame: frameOf, Hears: hears, PingEvery: pingEvery,
}

func frame(words ...any) []byte { return fake.Encode(words) }

func routeFrame(call *fake.Call) (endpoint fake.Endpoint, isCall bool) {
	words := gjson.ParseBytes(call.Body).Array()
	if len(words) < 2 || !fake.ValidJSON(call.Body) {
		return endpoint, false
	}
	switch verb := words[0].Str; verb {
	case "EVENT":
		return routeEvent(words[1]), words[1].Get("id").Str != ""
	case "REQ":
		return routeRequest(words[1].Str, words[2:]), words[1].Str != ""
	case "COUNT", "AUTH", "NEG-OPEN":
		return fake.Endpoint{Name: verb, Effect: fake.Other, Refuse: closing(words[1].Str)}, true
	default:
		return endpoint, false
	}
}

func received(socket *fake.Socket, body []byte) {
	if words := gjson.ParseBytes(body).Array(); len(words) == 2 && words[0].Str == "CLOSE" {
		delete(socket.Native.(subscriptions), words[1].Str)
	} else {
		socket.Send(frame("NOTICE", "ERROR: bad msg: not a command"))
	}
}

func routeEvent(raw gjson.Result) fake.Endpoint {
	endpoint := fake.Endpoint{
		Name: "EVENT", Effect: fake.Post,
		Handle: func(call *fake.Call) fake.Response { return publish(call, raw) },
		Refuse: func(refusal *fake.Refusal, _ time.Duration) fake.Response {
			return fake.Response{Body: frame("OK", raw.Get("id").Str, false, refusal.Text)}
		},
	}
	if raw.Get("kind").Int() != directMessage {
		endpoint.Name, endpoint.Effect = "EVENT of kind "+raw.Get("kind").String(), fake.Other
	}
	return endpoint
}

func publish(call *fake.Call, raw gjson.Result) fake.Response {
	var e event
	if json.Unmarshal([]byte(raw.Raw), &e) != nil {
		return call.Refuse(malformed)
	}
	switch refusal := e.check(); {
	case refusal != nil:
		return call.Refuse(refusal)
	case e.PubKey != call.Account.UserID:
		return call.Refuse(restricted)
	case e.Kind == directMessage:
		store(call, &e)
	case e.Kind != profileUpdate:
		return call.NotModelled()
	}
	if call.Repeated() {
		return fake.Response{Body: frame("OK", e.ID, true, "duplicate: have this event")}
	}
	return fake.Response{Body: frame("OK", e.ID, true, "")}
}

// store keeps any direct message, as a relay does. A human sees only those that name them.
func store(call *fake.Call, e *event) {
	reader, named := call.Human(), e.tagged("p")
	i := slices.IndexFunc(named, call.Account.IsHuman)
	if i >= 0 {
		reader = named[i]
	}
	chat := call.Chat(reader)
	if chat == nil {
		return
	}
	draft := &fake.Message{ID: e.ID, Native: e, Text: unreadable, Hidden: i < 0}
	if text, readable := decrypt(e.Content, sharedKey(call.Account, reader)); readable {
		draft.Text = text
	}
	if answered := e.tagged("e"); len(answered) > 0 && chat.Visible(answered[len(answered)-1]) != nil {
		draft.ReplyTo = answered[len(answered)-1]
	}
	call.UseKey(e.ID, "", forEver)
	call.Post(chat, draft)
}
