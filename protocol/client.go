package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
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
	options     Options
	out         outbox
	description lifecycle.Description
	done        chan struct{}
	// gone is the reason that done is closed.
	gone error

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]chan frame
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
	c := &Client{options: options, out: outbox{w: stdin}, done: make(chan struct{}), waiting: map[int64]chan frame{}}
	go func() {
		c.gone = ErrGone
		if err := readFrames(stdout, c.receive, options.Log); err != nil {
			c.gone = fmt.Errorf("%w: %w", ErrGone, err)
		}
		close(c.done)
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

// Open opens an account in the adapter.
func (c *Client) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	if account.ID == "" {
		return nil, errors.New("the account needs an id")
	}
	if !present(account.Config) {
		account.Config = json.RawMessage("{}")
	}
	if err := c.call(ctx, "open", "", account, nil); err != nil {
		return nil, err
	}
	return remote{client: c, accountID: account.ID}, nil
}

// Done is closed once the adapter's stdout has closed.
func (c *Client) Done() <-chan struct{} { return c.done }

// call sends params, with accountId added if there is one, and waits for the answer.
func (c *Client) call(ctx context.Context, method, accountID string, params, result any) error {
	if err := c.refusal(ctx); err != nil {
		return err
	}
	body, err := json.Marshal(params)
	if err != nil {
		return fmt.Errorf("encoding %s: %w", method, err)
	}
	answered := make(chan frame, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = answered
	c.mu.Unlock()

	head := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"%s","params":{`, id, method)
	if accountID != "" {
		account, _ := json.Marshal(accountID)
		head = append(append(head, `"accountId":`...), account...)
		if len(body) > len("{}") {
			head = append(head, ',')
		}
	}
	c.out.send(head, body[1:], []byte("}"))

	select {
	case answer := <-answered:
		return answer.decode(method, result)
	case <-c.done:
		err = c.gone
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	// An answer that came at the same moment may be the only receipt.
	if len(answered) > 0 {
		return (<-answered).decode(method, result)
	}
	if ctx.Err() != nil {
		// The id stays in waiting, since the adapter may still answer it.
		c.out.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"cancel","params":{"id":%d}}`, id))
	}
	return err
}

// refusal is the error of a call that is over before it is written.
func (c *Client) refusal(ctx context.Context) error {
	select {
	case <-c.done:
		return unwritten{c.gone}
	default:
	}
	if ctx.Err() != nil {
		return unwritten{context.Cause(ctx)}
	}
	return nil
}

func (f frame) decode(method string, result any) error {
	if present(f.Error) {
		return decodeError(method, f.Error)
	}
	if len(f.Result) == 0 {
		return fmt.Errorf("the answer to %s is a %w: it has neither result nor error", method, lifecycle.ErrMalformed)
	}
	if err := decode(method+".result", f.Result, result); err != nil {
		return fmt.Errorf("the result of %s is a %w", method, err)
	}
	return nil
}

func (c *Client) receive(f frame) {
	if f.Method != "" {
		if present(f.ID) {
			c.out.respond(f.ID, nil, &wireError{Code: codeMethodNotFound, Message: "method not found"})
		}
		return
	}
	id, _ := strconv.ParseInt(string(withPlainIntegers(f.ID)), 10, 64)
	c.mu.Lock()
	answered, open := c.waiting[id]
	delete(c.waiting, id)
	c.mu.Unlock()
	switch {
	case open:
		answered <- f
	case present(f.ID) || !present(f.Error):
		c.options.Malformed(fmt.Errorf("%w: its id, %.40s, is that of no open call", lifecycle.ErrMalformed, string(f.ID)))
	default:
		// A small adapter answers a notification with an error that has no id.
		c.options.Log("error with no id: " + string(f.Error))
	}
}
