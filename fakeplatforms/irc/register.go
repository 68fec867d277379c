package irc

import (
	"regexp"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

const (
	messageTags = "message-tags"
	echoMessage = "echo-message"
	serverTime  = "server-time"
)

var (
	capabilities = []string{echoMessage, messageTags, serverTime}
	validNick    = regexp.MustCompile("^[A-Za-z_`^{|}\\[\\]\\\\][-0-9A-Za-z_`^{|}\\[\\]\\\\]{0,29}$")
)

// receive takes the lines that are no calls: those of the registration, and of the connection's upkeep.
func receive(socket *fake.Socket, frame []byte) {
	line, session := ircline.Parse(frame), ircline.Of(socket)
	switch {
	case ircline.Housekeep(socket, line, server, capabilities):
	case line.Command == "QUIT":
		hangUp(socket, "Closing connection")
	case line.Command == "NICK":
		takeNick(socket, line.Param(0))
	case line.Command == "USER" && session.Registered:
		socket.Send(reply(socket, "462", ":Connection already registered"))
	case line.Command == "USER" && len(line.Params) < 4:
		socket.Send(reply(socket, "461", "USER :Syntax error"))
	case line.Command == "USER":
		session.User = line.Param(0)
	case session.Registered:
		socket.Send(reply(socket, "421", line.Command+" :Unknown command"))
	default:
		socket.Send(reply(socket, "451", ":Connection not registered"))
	}
	if !session.Registered && !session.Negotiating && session.Nick != "" && session.User != "" {
		welcome(socket)
	}
}

func hangUp(socket *fake.Socket, reason string) {
	socket.Send([]byte("ERROR :" + reason))
	socket.Close(0, "")
}

// connections lists the bot's that are registered and still open.
func connections(bot *fake.Account) []*fake.Socket {
	if bot == nil {
		return nil
	}
	all, _ := bot.Native.([]*fake.Socket)
	return slices.DeleteFunc(slices.Clone(all), func(socket *fake.Socket) bool { return !socket.Open() })
}

func takeNick(socket *fake.Socket, nick string) {
	holdsIt := func(other *fake.Socket) bool {
		return other != socket && strings.EqualFold(ircline.Of(other).Nick, nick)
	}
	switch session := ircline.Of(socket); {
	case !validNick.MatchString(nick):
		socket.Send(reply(socket, "432", nick+" :Erroneous nickname"))
	case slices.ContainsFunc(connections(socket.Account), holdsIt):
		socket.Send(reply(socket, "433", nick+" :Nickname already in use"))
	default:
		if session.Registered {
			socket.Send(ircline.Format(nil, ":%s NICK :%s", source(session.Nick), nick))
		}
		session.Nick = nick
	}
}

func welcome(socket *fake.Socket) {
	bot, session := socket.Account, ircline.Of(socket)
	if bot == nil {
		socket.Send(refusal(socket, badPassword, ""))
		hangUp(socket, "Access denied: Bad password?")
		return
	}
	session.Registered, bot.Native = true, append(connections(bot), socket)
	for _, greeting := range [][2]string{
		{"001", ":Welcome to the Internet Relay Network " + source(session.Nick)},
		{"002", ":Your host is " + server},
		{"003", ":This server has been started for a test"},
		{"004", server + " conform Bi nt"},
		{"005", "CASEMAPPING=ascii CHANTYPES=# NICKLEN=30 PREFIX=(ov)@+ :are supported on this server"},
		{"422", ":MOTD file is missing"},
	} {
		socket.Send(reply(socket, greeting[0], greeting[1]))
	}
	// What was written while the bot was away is gone.
	socket.Subscribe(bot.LastEvent())
}
