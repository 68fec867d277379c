package ircwire

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"strings"

	"github.com/ergochat/irc-go/ircmsg"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/lines"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// backlog is how many messages may wait for the engine before the client stops reading.
const backlog = 1024

// Server is what sets one kind of IRC server apart.
type Server struct {
	// Title is for errors, and Password is what PASS carries.
	Title, Password string
	// Capabilities are asked for one by one, and none is needed.
	Capabilities []string
	// Silent says that a message may get no answer. A PING then follows it, since the PONG comes
	// behind any error.
	Silent bool
	// Refusal is nil for a line that is no error.
	Refusal func(ircmsg.Message) *lifecycle.Failure
	// Normalize reads a PRIVMSG that came while the client had that nick.
	Normalize func(message ircmsg.Message, nick string) lifecycle.Event
}

// Client is one account's connection. It connects when it first sends, or at once to receive.
type Client struct {
	*base.Adapter
	server Server
	link   lines.Link[session]
	heard  chan lifecycle.Event
	// life ends at Close.
	life context.Context
}

// Open needs host, port and nick in the account's connection. It also reads tls, which may be
// "true", and channels, a list with commas of those to receive from.
func Open(ctx context.Context, adapter *base.Adapter, server Server) (*Client, error) {
	if err := adapter.Require("to connect to "+server.Title, "host", "port", "nick"); err != nil {
		return nil, err
	}
	c := &Client{Adapter: adapter, server: server}
	life, end := context.WithCancel(ctx)
	c.life = life
	c.link.Dial, c.link.Greet, c.link.Hear = c.dial, c.register, c.hear
	if adapter.Account.Receive {
		c.heard = make(chan lifecycle.Event, backlog)
		c.Loop(ctx, c.pass)
		c.Loop(ctx, func(ctx context.Context) error { return c.link.Hold(ctx, nil) })
	}
	c.OnClose(func() { end(); c.link.Close() })
	return c, nil
}

func (c *Client) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	settings := c.Account.Connection
	address := net.JoinHostPort(settings["host"], settings["port"])
	if settings["tls"] == "true" {
		return new(tls.Dialer).DialContext(ctx, "tcp", address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// pass gives the engine one message. After an error that is lost, since no server sends it again.
func (c *Client) pass(ctx context.Context) error {
	select {
	case event := <-c.heard:
		_, err := c.Account.Gateway.Inbound(ctx, event)
		return err
	case <-ctx.Done():
		return nil
	}
}

// Reader is given each line that follows a send, and notes in the part what it learns.
type Reader func(line ircmsg.Message, nick string, part *lifecycle.Part) (last bool)

// Say joins the target if it is a channel, and sends it a unit as one line. It then reads until read
// has had the last line or the server has refused, or on a Silent server until the PONG.
func (c *Client) Say(ctx context.Context, target string, unit lifecycle.Unit, tags map[string]string, read Reader) ([]lifecycle.Part, error) {
	text, err := lineOf(unit)
	if err != nil {
		return nil, err
	}
	part := lifecycle.Part{Kind: lifecycle.UnitText}
	err = c.say(ctx, target, text, tags, func(line ircmsg.Message, nick string) bool { return read(line, nick, &part) })
	// An id is proof, also when the connection breaks before the PONG.
	if err != nil && part.PlatformMessageID == "" {
		return nil, err
	}
	return []lifecycle.Part{part}, nil
}

func (c *Client) say(ctx context.Context, target, text string, tags map[string]string, read func(line ircmsg.Message, nick string) (last bool)) error {
	if strings.Contains(target, ",") {
		return units.Invalid("a target must be one nick or channel")
	}
	conn, err := c.link.Conn(ctx)
	if err != nil {
		return err
	}
	if !conn.State.takesTags.Load() {
		tags = nil
	}
	line, err := format(tags, "PRIVMSG", target, text)
	if err == nil {
		err = c.join(ctx, conn, target)
	}
	if err != nil {
		return transport.BeforePost(err)
	}
	err = c.ask(ctx, conn, c.server.Silent, func(line ircmsg.Message) bool { return read(line, conn.State.nick()) }, line)
	if err != nil {
		// The bot may have been kicked.
		conn.State.joined.Delete(strings.ToLower(target))
	}
	return err
}

// ask is Ask with the lines parsed, and the first refusal as its error. With barrier a PING follows
// the lines, and only its PONG ends the answer.
func (c *Client) ask(ctx context.Context, conn *connection, barrier bool, read func(ircmsg.Message) bool, written ...string) error {
	if barrier {
		written = append(written, "PING :done\r\n")
	}
	var refused *lifecycle.Failure
	err := conn.Ask(ctx, func(line string) bool {
		message, err := ircmsg.ParseLine(line)
		if err != nil {
			return false
		}
		if refused == nil {
			refused = c.server.Refusal(message)
		}
		last := read(message)
		if barrier {
			return message.Command == "PONG"
		}
		return last || refused != nil
	}, written...)
	if refused != nil {
		return refused
	}
	return err
}
