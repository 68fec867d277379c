package twitch

import (
	"bytes"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

const (
	server      = "tmi.twitch.tv"
	hasTags     = "twitch.tv/tags"
	hasCommands = "twitch.tv/commands"
)

var capabilities = []string{hasCommands, "twitch.tv/membership", hasTags}

// Lines implements [fake.Liner]. A WebSocket carries the same, and may have several in a frame.
func (Dialect) Lines() *fake.SocketDialect {
	lines := ircline.Socket(server, "oauth:")
	lines.Route, lines.Received, lines.Frame = route, receive, relay
	lines.Split = func(frame []byte) [][]byte {
		return bytes.FieldsFunc(frame, func(r rune) bool { return r == '\r' || r == '\n' })
	}
	return lines
}

func receive(socket *fake.Socket, frame []byte) {
	line, session := ircline.Parse(frame), ircline.Of(socket)
	switch {
	case ircline.Housekeep(socket, line, server, capabilities), line.Command == "USER":
	case line.Command == "QUIT":
		socket.Close(0, "")
	case session.Registered:
		socket.Send(ircline.Format(nil, ":%s 421 %s %s :Unknown command", server, session.Nick, line.Command))
	case line.Command == "NICK" && socket.Account == nil:
		socket.Send(ircline.Format(nil, ":%s NOTICE * :Login authentication failed", server))
		socket.Close(0, "")
	case line.Command == "NICK":
		welcome(socket)
	}
}

// welcome goes by the token, whatever nick was asked for.
func welcome(socket *fake.Socket) {
	session := ircline.Of(socket)
	session.Registered, session.Nick = true, login(socket.Account.UserID)
	for _, greeting := range [][2]string{
		{"001", "Welcome, GLHF!"}, {"002", "Your host is " + server}, {"003", "This server is rather new"}, {"004", "-"},
		{"375", "-"}, {"372", "This is a simulated chat."}, {"376", ">"},
	} {
		socket.Send(ircline.Format(nil, ":%s %s %s :%s", server, greeting[0], session.Nick, greeting[1]))
	}
	tags := badgesOf(socket.Account.UserID)
	tags["user-id"] = socket.Account.UserID
	for _, line := range command(session, tags, "GLOBALUSERSTATE") {
		socket.Send(line)
	}
	// What was written while the bot was away is gone.
	socket.Subscribe(socket.Account.LastEvent())
}

// command is a line of Twitch's own, or none for a client that has not asked for those.
func command(reader *ircline.Session, tags ircline.Tags, rest string) [][]byte {
	if !reader.Has[hasCommands] {
		return nil
	}
	return [][]byte{tagged(reader, tags, ":"+server+" "+rest)}
}

func tagged(reader *ircline.Session, tags ircline.Tags, line string) []byte {
	if !reader.Has[hasTags] {
		tags = nil
	}
	return ircline.Format(tags, "%s", line)
}

func notice(reader *ircline.Session, refusal *fake.Refusal, channel string) [][]byte {
	return command(reader, ircline.Tags{"msg-id": refusal.Code}, "NOTICE "+channel+" :"+refusal.Text)
}

func route(call *fake.Call) (fake.Endpoint, bool) {
	line, session := ircline.Parse(call.Body), ircline.Of(call.Socket)
	endpoint := fake.Endpoint{Name: line.Command, Effect: fake.Other, Refuse: func(refusal *fake.Refusal, _ time.Duration) fake.Response {
		return fake.Response{Frames: notice(session, refusal, line.Param(0))}
	}}
	switch line.Command {
	case "PRIVMSG":
		endpoint.Effect, endpoint.Handle = fake.Post, func(call *fake.Call) fake.Response { return say(call, line) }
	case "JOIN", "PART":
		endpoint.Handle = func(call *fake.Call) fake.Response { return joinOrPart(call, line) }
	}
	return endpoint, session.Registered && endpoint.Handle != nil
}

func chatNamed(call *fake.Call, channel string) *fake.Chat {
	if name, isChannel := strings.CutPrefix(strings.ToLower(channel), "#"); isChannel {
		return call.Chat(name)
	}
	return nil
}

func joinOrPart(call *fake.Call, line ircline.Line) (response fake.Response) {
	session := ircline.Of(call.Socket)
	add := func(lines ...[]byte) { response.Frames = append(response.Frames, lines...) }
	for channel := range strings.SplitSeq(line.Param(0), ",") {
		chat := chatNamed(call, channel)
		if chat == nil {
			add(notice(session, suspended, channel)...)
			continue
		}
		add(ircline.Format(nil, ":%s %s #%s", source(session.Nick), line.Command, chat.ID))
		if session.Joined[chat.ID] = line.Command == "JOIN"; session.Joined[chat.ID] {
			add(ircline.Format(nil, ":%[1]s.%[2]s 353 %[1]s = #%[3]s :%[1]s", session.Nick, server, chat.ID))
			add(ircline.Format(nil, ":%[1]s.%[2]s 366 %[1]s #%[3]s :End of /NAMES list", session.Nick, server, chat.ID))
			add(userState(call, chat, ircline.Tags{})...)
			add(command(session, ircline.Tags{
				"emote-only": "0", "followers-only": "-1", "r9k": "0", "room-id": roomID(chat), "slow": "0", "subs-only": "0",
			}, "ROOMSTATE #"+chat.ID)...)
		}
	}
	return response
}

func source(nick string) string { return nick + "!" + nick + "@" + nick + "." + server }
