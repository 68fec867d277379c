package mattermost

import (
	"maps"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const pingEvery = time.Minute

var eventNames = map[fake.EventKind]string{fake.Posted: "posted", fake.Edited: "post_edited", fake.Deleted: "post_deleted"}

// Announce implements [fake.Announcer]. A bot is told of every post, its own too.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Message.Hidden {
		return nil
	}
	return []fake.Event{event}
}

// session numbers the frames of a connection, and of those that resume it. Its hello is
// frame 0, and each of the bot's events above first follows in turn.
type session struct {
	first, lastSeq int
	// endsAt is zero while a socket has the session.
	endsAt time.Time
}

func sessionsOf(bot *fake.Account) map[string]*session {
	sessions, _ := bot.Native.(map[string]*session)
	if sessions == nil {
		sessions = map[string]*session{}
		bot.Native = sessions
	}
	maps.DeleteFunc(sessions, func(_ string, s *session) bool { return !s.endsAt.IsZero() && bot.Now().After(s.endsAt) })
	return sessions
}

func openSocket(call *fake.Call) fake.Response {
	id, nextSeq := call.Params().Get("connection_id"), number(call.Params(), "sequence_number")
	return fake.Response{Socket: &fake.SocketDialect{
		// Only a socket that has its token in the header can resume.
		Opened: func(socket *fake.Socket) {
			if socket.Account != nil && !resume(socket, id, nextSeq) {
				greet(socket)
			}
		},
		Login: func(frame []byte) fake.Credential {
			return fake.Credential{Token: gjson.GetBytes(frame, "data.token").Str}
		},
		Received: received, Frame: frameOf, PingEvery: pingEvery,
		Closed: func(socket *fake.Socket, _ int) {
			if s, greeted := socket.Native.(*session); greeted {
				s.endsAt = socket.Account.Now().Add(replayLifetime)
			}
		},
	}}
}

func greet(socket *fake.Socket) {
	bot := socket.Account
	id, s := newID(bot.UserID, time.Now().UnixNano()), &session{first: bot.LastEvent()}
	sessionsOf(bot)[id], socket.Native = s, s
	socket.Send(frame("hello", 0, fake.Object{"connection_id": id, "server_version": "11.0.0"}, "", bot.UserID))
	socket.Subscribe(s.first)
}

func resume(socket *fake.Socket, id string, nextSeq int) bool {
	sessions := sessionsOf(socket.Account)
	s := sessions[id]
	if s == nil || nextSeq < 1 || nextSeq > s.lastSeq+1 || nextSeq <= s.lastSeq-replayLimit {
		return false
	}
	// It is a copy, so that the old socket's end does not end it.
	s = &session{first: s.first, lastSeq: s.lastSeq}
	sessions[id], socket.Native = s, s
	socket.Subscribe(s.first + nextSeq - 1)
	return true
}

func received(socket *fake.Socket, request []byte) {
	challenge := gjson.GetBytes(request, "action").Str == "authentication_challenge"
	ok := fake.Encode(fake.Object{"status": "OK", "seq_reply": gjson.GetBytes(request, "seq").Int()})
	switch {
	case socket.Account == nil || !fake.ValidJSON(request) || socket.Native == nil && !challenge:
		socket.Close(0, "")
	case socket.Native == nil:
		socket.Send(ok)
		greet(socket)
	case !challenge:
		socket.Send(ok)
	}
}

func frameOf(socket *fake.Socket, event *fake.Event) []byte {
	s, m := socket.Native.(*session), &event.Message
	seq := event.Number - s.first
	s.lastSeq = max(s.lastSeq, seq)
	data := fake.Object{"post": string(fake.Encode(onWire(m)))}
	if event.Kind == fake.Posted {
		c := channelOf(event.Bot, event.Chat)
		data["channel_type"], data["channel_name"], data["channel_display_name"] = c.Type, c.Name, c.DisplayName
		data["team_id"], data["sender_name"] = c.TeamID, "@"+usernameOf(m.Sender)
		if event.Mentioned() || event.Chat.Kind == fake.Direct && !event.Own() {
			data["mentions"] = string(fake.Encode([]string{event.Bot.UserID}))
		}
	}
	return frame(eventNames[event.Kind], seq, data, m.Chat, "")
}

func frame(name string, seq int, data fake.Object, channel, user string) []byte {
	broadcast := fake.Object{"channel_id": channel, "user_id": user, "team_id": "", "omit_users": nil}
	return fake.Encode(fake.Object{"event": name, "data": data, "broadcast": broadcast, "seq": seq})
}
