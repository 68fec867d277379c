package protocol

import (
	"bytes"
	"cmp"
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
	// Quota is how many bytes of answers and requests the open accounts may have had between
	// them, for a caller that keeps all that it is told. Zero is no limit.
	Quota int
}

// Client is a lifecycle.Channel whose adapter is at the other end of two pipes.
type Client struct {
	*caller
	callee      callee
	options     Options
	description lifecycle.Description
	sessions    sync.Map // account id to *session
	// charged is at least what the open sessions have been charged. It belongs to the read loop.
	charged int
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
	go c.read(stdout)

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

// Done is closed once the adapter's stdout has closed, or it has gone past a limit.
func (c *Client) Done() <-chan struct{} { return c.done }

// Err is nil until Done is closed. Then it wraps ErrGone, and lifecycle.ErrPastLimit if that is why.
func (c *Client) Err() error {
	select {
	case <-c.done:
		return c.gone
	default:
		return nil
	}
}

func (c *Client) read(stdout io.Reader) {
	gone := readLines(stdout, c.take)
	if errors.Is(gone, errLongLine) {
		gone = pastLimit("%s. End each message on stdout with a line feed, and log to stderr", gone)
	}
	gone = goneError{cmp.Or(gone, ErrGone)}
	c.end(gone)
	for _, s := range c.sessions.Range {
		s.(*session).end(gone)
	}
}

// take logs a line that is not JSON-RPC, since SDKs print to stdout.
func (c *Client) take(line []byte) error {
	if err := checkShape(line); err != nil {
		return err
	}
	switch f, ok := frameOf(line); {
	case ok:
		c.receive(f)
	case bytes.Contains(line, []byte(`"jsonrpc"`)):
		c.options.Log("not one JSON-RPC 2.0 object on a line of its own: " + string(line))
	case len(line) > 0:
		c.options.Log(string(line))
	}
	return c.checkLoad()
}

func (c *Client) receive(f frame) {
	switch {
	case f.Method == "":
		c.takeAnswer(f)
	case f.Method == "inbound" || f.Method == "submit":
		c.serve(f)
	case f.Method == "cancel" && !present(f.ID):
		c.callee.cancel(f)
	default:
		c.options.Log("conform has no method " + f.Method)
		c.callee.refuse(f, encodeError(errors.ErrUnsupported))
	}
}

func (c *Client) takeAnswer(f frame) {
	switch accountID, open := c.settle(f); {
	case open:
		c.charge(accountID, f)
	case present(f.ID) || !present(f.Error):
		c.options.Malformed(fmt.Errorf("%w: its id, %.40s, is that of no open call", lifecycle.ErrMalformed, cmp.Or(string(f.ID), "absent")))
	default:
		// A small adapter answers a notification with an error that has no id.
		c.options.Log("error with no id: " + string(f.Error))
	}
}
