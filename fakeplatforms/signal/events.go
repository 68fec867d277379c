package signal

import (
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const keepAlive = 15 * time.Second

// The stream has no backlog: what comes while no client listens is lost.
var stream = &fake.SocketDialect{
	EventStream: true, PingEvery: keepAlive, Frame: frameOf,
	Opened: func(socket *fake.Socket) { socket.Subscribe(socket.Account.LastEvent()) },
}

func routeEvents(call *fake.Call) (fake.Credential, fake.Endpoint) {
	return fake.Credential{Token: call.Params().Get("account")}, fake.Endpoint{
		Name: "events", Effect: fake.Receive, Handle: func(*fake.Call) fake.Response { return fake.Response{Socket: stream} },
	}
}

// Announce implements [fake.Announcer]. The daemon does not echo its own sends.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Own() || event.Message.Hidden || event.Kind == fake.Deleted || event.Requested && event.Chat.Kind == fake.Direct {
		return nil
	}
	return []fake.Event{event}
}

// Chronicle implements [fake.Chronicler], so that the human's edit too has a timestamp of its own.
func (Dialect) Chronicle(entry *fake.Message, _ fake.Message, after *fake.Message) {
	after.Aliases = append(slices.Clip(after.Aliases), entry.ID)
}

func frameOf(_ *fake.Socket, event *fake.Event) []byte {
	m := &event.Message
	envelope := fake.Object{
		"source": m.Sender, "sourceNumber": m.Sender, "sourceUuid": uuidOf(m.Sender), "sourceName": "User " + m.Sender, "sourceDevice": 1,
		"serverReceivedTimestamp": event.At.UnixMilli(), "serverDeliveredTimestamp": event.At.UnixMilli(),
	}
	data, id := dataOf(event), m.ID
	if event.Kind == fake.Edited {
		id, envelope["editMessage"] = m.Aliases[len(m.Aliases)-1], fake.Object{"targetSentTimestamp": timestampOf(m.ID), "dataMessage": data}
	} else {
		envelope["dataMessage"] = data
	}
	envelope["timestamp"], data["timestamp"] = timestampOf(id), timestampOf(id)
	return append([]byte("event:receive\ndata:"), fake.Encode(fake.Object{"account": event.Bot.UserID, "envelope": envelope})...)
}

func dataOf(event *fake.Event) fake.Object {
	m := &event.Message
	data := fake.Object{"expiresInSeconds": 0, "viewOnce": false}
	// A mention is a placeholder in the text, and a range that says who it stands for.
	placeholders, mentions := "", []fake.Object{}
	for i, number := range m.Mentions {
		placeholders += "\ufffc "
		mentions = append(mentions, fake.Object{"name": number, "number": number, "uuid": uuidOf(number), "start": 2 * i, "length": 1})
	}
	if data["message"] = placeholders + m.Text; data["message"] == "" {
		data["message"] = nil
	}
	if len(mentions) > 0 {
		data["mentions"] = mentions
	}
	if event.Chat.Kind != fake.Direct {
		data["groupInfo"] = fake.Object{"groupId": m.Chat, "groupName": "Group", "revision": 1, "type": "DELIVER"}
	}
	if quoted := event.Chat.Message(m.ReplyTo); quoted != nil {
		data["quote"] = fake.Object{
			"id": timestampOf(quoted.ID), "text": quoted.Text,
			"author": quoted.Sender, "authorNumber": quoted.Sender, "authorUuid": uuidOf(quoted.Sender),
		}
	}
	return data
}
