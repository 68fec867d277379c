package qqbot

import (
	"crypto/rand"
	"maps"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	opDispatch     = 0
	opHeartbeat    = 1
	opIdentify     = 2
	opResume       = 6
	opInvalid      = 9
	opHello        = 10
	opHeartbeatAck = 11

	closeBadToken   = 4004
	closeBadSession = 4006
	closeBadSeq     = 4007

	groupAndDirectIntent = 1 << 25
	heartbeatMs          = 41_250
	// QQ does not say how long a session can be resumed.
	sessionLifetime = time.Hour
)

// session numbers its dispatches. READY is 1, and each of the bot's events above first follows.
type session struct {
	first   int
	intents int64
	// endsAt is zero while a socket has the session.
	endsAt time.Time
}

func (s *session) seqOf(event int) int { return event - s.first + 1 }

func sessionsOf(bot *fake.Account) map[string]*session {
	if bot.Native == nil {
		bot.Native = map[string]*session{}
	}
	sessions := bot.Native.(map[string]*session)
	maps.DeleteFunc(sessions, func(_ string, s *session) bool { return !s.endsAt.IsZero() && bot.Now().After(s.endsAt) })
	return sessions
}

// Announce implements [fake.Announcer]. It also starts the time in which a message can be answered.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Message.FromBot {
		return nil
	}
	if !event.Again {
		event.Chat.Message(event.Message.ID).Native = stored{at: event.Bot.Now()}
	}
	if event.Chat.Kind != fake.Direct && !event.Mentioned() {
		return nil
	}
	return []fake.Event{event}
}

func getGateway(call *fake.Call) fake.Response {
	return answer(fake.Object{
		"url": call.SocketURL() + "/websocket", "shards": 1,
		"session_start_limit": fake.Object{"total": 1000, "remaining": 1000, "reset_after": 86_400_000, "max_concurrency": 1},
	})
}

func openSocket(*fake.Call) fake.Response {
	return fake.Response{Socket: &fake.SocketDialect{
		Opened: func(socket *fake.Socket) {
			socket.Send(fake.Encode(fake.Object{"op": opHello, "d": fake.Object{"heartbeat_interval": heartbeatMs}}))
		},
		Login:    func(frame []byte) fake.Credential { return credentialIn(gjson.GetBytes(frame, "d.token").Str) },
		Received: received, Frame: frameOf,
		Closed: func(socket *fake.Socket, _ int) {
			if s, began := socket.Native.(*session); began {
				s.endsAt = socket.Account.Now().Add(sessionLifetime)
			}
		},
	}}
}

func received(socket *fake.Socket, frame []byte) {
	switch op, data := gjson.GetBytes(frame, "op").Int(), gjson.GetBytes(frame, "d"); {
	case op == opHeartbeat:
		socket.Send(fake.Encode(fake.Object{"op": opHeartbeatAck}))
	case socket.Account == nil:
		reject(socket, closeBadToken, "Authentication fail")
	case op == opIdentify:
		id, s := rand.Text(), &session{first: socket.Account.LastEvent(), intents: data.Get("intents").Int()}
		sessionsOf(socket.Account)[id], socket.Native = s, s
		socket.Send(dispatch("READY", 1, fake.Object{"version": 1, "session_id": id, "user": userOf(socket.Account), "shard": []int{0, 1}}))
		socket.Subscribe(s.first)
	case op == opResume:
		resume(socket, data.Get("session_id").Str, int(data.Get("seq").Int()))
	}
}

func resume(socket *fake.Socket, id string, seq int) {
	bot, sessions := socket.Account, sessionsOf(socket.Account)
	switch old := sessions[id]; {
	case old == nil:
		reject(socket, closeBadSession, "invalid session")
	case seq > old.seqOf(bot.LastEvent()):
		reject(socket, closeBadSeq, "invalid seq")
	default:
		// It is a copy, so that the old socket's end does not end it.
		s := &session{first: old.first, intents: old.intents}
		if sessions[id], socket.Native = s, s; socket.Subscribe(s.first + max(seq-1, 0)) {
			socket.Send(dispatch("RESUMED", s.seqOf(bot.LastEvent()), ""))
		}
	}
}

func reject(socket *fake.Socket, code int, reason string) {
	socket.Send(fake.Encode(fake.Object{"op": opInvalid, "d": false}))
	socket.Close(code, reason)
}

func frameOf(socket *fake.Socket, event *fake.Event) []byte {
	s, m := socket.Native.(*session), &event.Message
	if s.intents&groupAndDirectIntent == 0 {
		return nil
	}
	author := fake.Object{"id": m.Sender, "union_openid": m.Sender}
	data := fake.Object{"id": m.ID, "author": author, "content": m.Text, "timestamp": m.SentAt.Format(time.RFC3339)}
	if event.Chat.Kind == fake.Direct {
		author["user_openid"] = m.Sender
		return dispatch("C2C_MESSAGE_CREATE", s.seqOf(event.Number), data)
	}
	// The mention is taken out, and leaves its space.
	author["member_openid"], data["group_openid"], data["group_id"], data["content"] = m.Sender, m.Chat, m.Chat, " "+m.Text
	return dispatch("GROUP_AT_MESSAGE_CREATE", s.seqOf(event.Number), data)
}

func dispatch(name string, seq int, data any) []byte {
	return fake.Encode(fake.Object{"op": opDispatch, "s": seq, "t": name, "id": name + ":" + rand.Text(), "d": data})
}
