package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/conform/conform/lifecycle"
)

// Options configures a Client. Every field may be left out.
type Options struct {
	// Platform is passed to initialize, for an adapter that serves several.
	Platform string
	// Log gets each line of the adapter's stdout that is not JSON-RPC.
	Log func(line string)
	// Malformed gets each breach of the protocol that belongs to no open call.
	Malformed func(error)
}

// Client is a lifecycle.Channel whose adapter is at the other end of two pipes.
type Client struct {
	*caller
	callee      callee
	options     Options
	description lifecycle.Description
	sessions    sync.Map // account id to *session
}

// Connect sends initialize to an adapter, and checks its answer. The client
// reads from stdout until that closes, also when Connect fails.
func Connect(ctx context.Context, stdin io.Writer, stdout io.Reader, options Options) (*Client, error) {
	if options.Log == nil {
		options.Log = func(string) {}
	}
	if options.Malformed == nil {
		options.Malformed = func(error) {}
	}
	out := &outbox{w: stdin}
	c := &Client{caller: newCaller(out), callee: callee{out: out}, options: options}
	go func() {
		gone := ErrGone
		if err := readFrames(stdout, c.receive, options.Log); err != nil {
			gone = fmt.Errorf("%w: %w", ErrGone, err)
		}
		c.end(gone)
		for _, s := range c.sessions.Range {
			s.(*session).end(gone)
		}
	}()

	answer := initializeResult{Description: lifecycle.Description{MaxAccounts: 1}}
	if err := c.call(ctx, "initialize", "", initializeParams{Version, options.Platform}, &answer); err != nil {
		return nil, err
	}
	if answer.ProtocolVersion != Version {
		return nil, fmt.Errorf("it speaks protocol version %d, and this conform speaks %d", answer.ProtocolVersion, Version)
	}
	c.description = answer.Description
	return c, nil
}

type initializeParams struct {
	ProtocolVersion int    `json:"protocolVersion"`
	Platform        string `json:"platform,omitempty"`
}

type initializeResult struct {
	ProtocolVersion int `json:"protocolVersion"`
	lifecycle.Description
}

// Describe returns the adapter's answer to initialize.
func (c *Client) Describe() lifecycle.Description { return c.description }

// Open opens an account in the adapter. The adapter's requests go to account.Gateway until
// the account is closed; its inbound events, also no longer than ctx lasts.
func (c *Client) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	if account.ID == "" {
		return nil, errors.New("the account needs an id")
	}
	if !present(account.Config) {
		account.Config = json.RawMessage("{}")
	}
	// The adapter may make requests before it answers.
	s := newSession(ctx, account.Gateway)
	if earlier, open := c.sessions.Swap(account.ID, s); open {
		earlier.(*session).end(errClosed)
	}
	var result openResult
	if err := c.call(ctx, "open", "", account, &result); err != nil {
		c.endSession(account.ID, s)
		return nil, err
	}
	return remote{client: c, accountID: account.ID, session: s, webhookURL: result.WebhookURL}, nil
}

type openResult struct {
	WebhookURL string `json:"webhookUrl,omitempty"`
}

// Done is closed once the adapter's stdout has closed.
func (c *Client) Done() <-chan struct{} { return c.done }

func (c *Client) receive(f frame) {
	switch {
	case f.Method == "inbound" || f.Method == "submit":
		c.serve(f)
	case f.Method == "cancel" && !present(f.ID):
		c.callee.cancel(f)
	case f.Method != "":
		c.callee.refuse(f, encodeError(errors.ErrUnsupported))
	case c.settle(f):
	case present(f.ID) || !present(f.Error):
		c.options.Malformed(fmt.Errorf("%w: its id, %.40s, is that of no open call", lifecycle.ErrMalformed, string(f.ID)))
	default:
		// A small adapter answers a notification with an error that has no id.
		c.options.Log("error with no id: " + string(f.Error))
	}
}
