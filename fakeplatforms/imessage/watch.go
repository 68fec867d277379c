package imessage

import fake "github.com/conform/conform/fakeplatforms"

// watch is a program's subscription. Number counts those that it has had.
type watch struct {
	number, since       int
	active, attachments bool
	chat                string
}

func watchOf(socket *fake.Socket) *watch { return socket.Native.(*watch) }

// subscribe starts after since_rowid, or at the newest row if that is absent or 0.
func subscribe(r request) fake.Response {
	w := watchOf(r.Socket)
	if w.active || r.params.Get("participants.0").Exists() || r.text("start")+r.text("end") != "" {
		return r.NotModelled()
	}
	response := r.answer(fake.Object{"subscription": w.number + 1})
	response.Then = func() {
		*w = watch{w.number + 1, int(r.params.Get("since_rowid").Int()), true, r.params.Get("attachments").Bool(), r.text("chat_id")}
		if w.since == 0 {
			r.Socket.Subscribe(r.Account.LastEvent())
		} else {
			r.Socket.Subscribe(0)
		}
	}
	return response
}

func unsubscribe(r request) fake.Response {
	number := r.params.Get("subscription")
	if !number.Exists() {
		return r.Refuse(invalid("subscription is required"))
	}
	if w := watchOf(r.Socket); int(number.Int()) == w.number {
		w.active = false
		r.Socket.Unsubscribe()
	}
	return r.answer(fake.Object{"ok": true})
}

// Announce implements [fake.Announcer]. A watch sees new rows, the bot's own too, and a twin is a reflection.
func (Dialect) Announce(event fake.Event) []fake.Event {
	switch reflection := event; {
	case event.Kind != fake.Posted:
		return nil
	case isReflected(event.Bot, event.Chat, &event.Message):
		reflection.Twin = true
		return []fake.Event{event, reflection}
	default:
		return []fake.Event{event}
	}
}

func notify(socket *fake.Socket, event *fake.Event) []byte {
	w, added := watchOf(socket), row{&event.Message, event.Chat, event.Twin}
	if added.id() <= w.since || w.chat != "" && w.chat != event.Chat.ID {
		return nil
	}
	return fake.Encode(fake.Object{
		"jsonrpc": "2.0", "method": "message", "params": fake.Object{"subscription": w.number, "message": added.onWire(event.Bot, w.attachments)},
	})
}
