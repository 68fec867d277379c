package ircwire

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ergochat/irc-go/ircmsg"

	"github.com/conform/conform/adapters/lines"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

type connection = lines.Conn[session]

type session struct {
	// named is the nick that the server has given.
	named  atomic.Value
	joined sync.Map
	// takesTags says that the server has granted them. Any other would take them for a command.
	takesTags atomic.Bool
}

func (s *session) nick() string {
	nick, _ := s.named.Load().(string)
	return nick
}

func format(tags map[string]string, command string, params ...string) (string, error) {
	message := ircmsg.MakeMessage(tags, "", command, params...)
	line, err := message.Line()
	if err != nil {
		return "", transport.Refused(lifecycle.KindInvalidPayload, err)
	}
	return line, nil
}

func (c *Client) register(ctx context.Context, conn *connection) error {
	nick := c.Account.Connection["nick"]
	var commands [][]string
	for _, capability := range c.server.Capabilities {
		commands = append(commands, []string{"CAP", "REQ", capability})
	}
	if c.server.Password != "" {
		commands = append(commands, []string{"PASS", c.server.Password})
	}
	var greeting []string
	for _, words := range append(commands, []string{"NICK", nick}, []string{"USER", nick, "0", "*", nick}, []string{"CAP", "END"}) {
		line, err := format(nil, words[0], words[1:]...)
		if err != nil {
			return err
		}
		greeting = append(greeting, line)
	}
	// The message of the day, or the word that there is none, ends a welcome.
	err := c.ask(ctx, conn, false, func(line ircmsg.Message) bool { return line.Command == "376" || line.Command == "422" }, greeting...)
	if err != nil || !c.Account.Receive {
		return err
	}
	for channel := range strings.SplitSeq(c.Account.Connection["channels"], ",") {
		// One channel that turns the bot away must not keep it from the others.
		if err := c.join(ctx, conn, "#"+strings.TrimPrefix(strings.TrimSpace(channel), "#")); conn.Err() != nil {
			return err
		}
	}
	return conn.Err()
}

// join does nothing for a nick, or for a channel that the connection is in.
func (c *Client) join(ctx context.Context, conn *connection, target string) error {
	if _, joined := conn.State.joined.Load(strings.ToLower(target)); joined || !IsChannel(target) {
		return nil
	}
	line, err := format(nil, "JOIN", target)
	if err != nil {
		return err
	}
	if err = c.ask(ctx, conn, true, func(ircmsg.Message) bool { return false }, line); err == nil {
		conn.State.joined.Store(strings.ToLower(target), nil)
	}
	return err
}

func (c *Client) hear(conn *connection, line string) {
	message, err := ircmsg.ParseLine(line)
	if err != nil || len(message.Params) == 0 {
		return
	}
	switch {
	case message.Command == "PING":
		if pong, err := format(nil, "PONG", message.Params[0]); err == nil {
			conn.Write(pong)
		}
	case message.Command == "CAP" && len(message.Params) == 3 && message.Params[1] == "ACK" && strings.Contains(message.Params[2], "tags"):
		conn.State.takesTags.Store(true)
	case message.Command == "001", message.Command == "NICK" && strings.EqualFold(message.Nick(), conn.State.nick()):
		conn.State.named.Store(message.Params[0])
	case message.Command == "PRIVMSG" && len(message.Params) == 2 && c.heard != nil:
		select {
		case c.heard <- c.server.Normalize(message, conn.State.nick()):
		case <-c.life.Done():
		}
	}
}
