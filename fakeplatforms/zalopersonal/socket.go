package zalopersonal

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// The commands of a frame.
const (
	cipherKey, ping             = 1, 2
	directMessage, groupMessage = 501, 521
)

const (
	// self is how an account's own id shows in its events.
	self                = "0"
	botName             = "Bot"
	duplicateConnection = 3000
)

// Announce implements [fake.Announcer]. An account is told of every message, its own too.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted {
		return nil
	}
	return []fake.Event{event}
}

func openSocket(*fake.Call) fake.Response {
	return fake.Response{Socket: &fake.SocketDialect{Binary: true, Opened: greet, Route: routeFrame, Frame: frameOf}}
}

// greet closes the account's earlier socket, and replays nothing.
func greet(socket *fake.Socket) {
	bot := socket.Account
	if earlier, listened := bot.Native.(*fake.Socket); listened && earlier.Open() {
		earlier.Close(duplicateConnection, "")
	}
	bot.Native = socket
	key := sessionKey(bot.UserID)
	socket.Send(frame(cipherKey, 1, fake.Object{"key": base64.StdEncoding.EncodeToString(key[:])}))
	socket.Subscribe(bot.LastEvent())
}

// routeFrame makes a gap of every command but the ping, such as the request for old messages.
func routeFrame(call *fake.Call) (endpoint fake.Endpoint, isCall bool) {
	if len(call.Body) < 4 {
		return endpoint, false
	}
	command := binary.LittleEndian.Uint16(call.Body[1:])
	return fake.Endpoint{Name: "command " + strconv.Itoa(int(command)), Effect: fake.Other}, command != ping
}

func frame(command uint16, subCommand byte, body fake.Object) []byte {
	head := append(binary.LittleEndian.AppendUint16([]byte{1}, command), subCommand)
	return append(head, fake.Encode(body)...)
}

func frameOf(_ *fake.Socket, event *fake.Event) []byte {
	message := messageOf(event)
	command, list := uint16(groupMessage), "groupMsgs"
	if event.Chat.Kind == fake.Direct {
		command, list = directMessage, "msgs"
	}
	switch {
	case event.Own():
		message["uidFrom"] = self
	case event.Chat.Kind == fake.Direct:
		message["idTo"] = self
	}
	data := fake.Encode(fake.Object{"data": fake.Object{list: []fake.Object{message}}})
	return frame(command, 0, fake.Object{"encrypt": 0, "data": string(data)})
}

func messageOf(event *fake.Event) fake.Object {
	const mention = "@" + botName
	m := &event.Message
	sentAt := strconv.FormatInt(m.SentAt.UnixMilli(), 10)
	client, _ := m.Native.(clientID)
	message := fake.Object{
		"msgId": m.ID, "cliMsgId": cmp.Or(string(client), sentAt), "msgType": "webchat", "ts": sentAt, "ttl": 0,
		"uidFrom": m.Sender, "idTo": m.Chat, "dName": "Human", "content": m.Text,
	}
	if m.FromBot {
		message["dName"] = botName
	}
	if len(m.Mentions) > 0 && client == "" {
		message["content"] = strings.Repeat(mention+" ", len(m.Mentions)) + m.Text
	}
	if len(m.Mentions) > 0 {
		var mentions []fake.Object
		for i, user := range m.Mentions {
			mentions = append(mentions, fake.Object{"uid": user, "pos": i * (len(mention) + 1), "len": len(mention), "type": 0})
		}
		message["mentions"] = mentions
	}
	if quoted := event.Chat.Message(m.ReplyTo); quoted != nil {
		message["quote"] = fake.Object{"ownerId": quoted.Sender, "globalMsgId": json.Number(quoted.ID), "msg": quoted.Text, "ts": quoted.SentAt.UnixMilli()}
	}
	return message
}
