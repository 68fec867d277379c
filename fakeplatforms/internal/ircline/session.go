package ircline

import (
	"cmp"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// Session is what one connection has said so far.
type Session struct {
	Nick, User string
	Registered bool
	// Negotiating says that CAP holds the registration back.
	Negotiating bool
	// Has holds the capabilities that were granted, and Joined the ids of the chats.
	Has, Joined map[string]bool
}

// Of is a socket's session.
func Of(socket *fake.Socket) *Session { return socket.Native.(*Session) }

// Socket is the start of a dialect: lines that end in CRLF, a session for each connection, and a
// PING as the probe. The token is in PASS, after tokenPrefix.
func Socket(server, tokenPrefix string) *fake.SocketDialect {
	return &fake.SocketDialect{
		LineEnd: "\r\n",
		Probe:   []byte("PING :" + server),
		Opened:  func(socket *fake.Socket) { socket.Native = &Session{Has: map[string]bool{}, Joined: map[string]bool{}} },
		Login: func(frame []byte) fake.Credential {
			if line := Parse(frame); line.Command == "PASS" && strings.HasPrefix(line.Param(0), tokenPrefix) {
				return fake.Credential{Token: line.Param(0)[len(tokenPrefix):]}
			}
			return fake.Credential{}
		},
		Hears: func(socket *fake.Socket) bool {
			return !slices.ContainsFunc(Rooms(socket.Account), func(id string) bool { return !Of(socket).Joined[id] })
		},
	}
}

// Rooms lists the ids of the chats that a bot has to join.
func Rooms(bot *fake.Account) (ids []string) {
	for _, chat := range bot.Chats() {
		if chat.Kind != fake.Direct {
			ids = append(ids, chat.ID)
		}
	}
	return ids
}

// Housekeep takes the commands that are the same on every server, and reports whether this was one.
func Housekeep(socket *fake.Socket, line Line, server string, capabilities []string) bool {
	switch line.Command {
	case "", "PASS":
	case "PING":
		socket.Send(Format(nil, ":%s PONG %s :%s", server, server, line.Param(0)))
	case "PONG":
		if socket.Account != nil {
			socket.Probed()
		}
	case "CAP":
		if answer := Of(socket).negotiate(line, capabilities); answer != "" {
			socket.Send(Format(nil, ":%s CAP %s %s", server, Of(socket).Name(), answer))
		}
	default:
		return false
	}
	return true
}

// Name is how the server addresses the client.
func (s *Session) Name() string { return cmp.Or(s.Nick, "*") }

// negotiate grants a request whole or not at all.
func (s *Session) negotiate(line Line, offered []string) (answer string) {
	switch strings.ToUpper(line.Param(0)) {
	case "LS":
		s.Negotiating = true
		return "LS :" + strings.Join(offered, " ")
	case "LIST":
		return "LIST :" + strings.Join(slices.DeleteFunc(slices.Clone(offered), func(name string) bool { return !s.Has[name] }), " ")
	case "REQ":
		s.Negotiating = true
		asked := strings.Fields(line.Param(1))
		if slices.ContainsFunc(asked, func(name string) bool { return !slices.Contains(offered, strings.TrimPrefix(name, "-")) }) {
			return "NAK :" + line.Param(1)
		}
		for _, name := range asked {
			name, dropped := strings.CutPrefix(name, "-")
			s.Has[name] = !dropped
		}
		return "ACK :" + line.Param(1)
	default:
		s.Negotiating = false
		return ""
	}
}
