package protocol

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"sync"

	"github.com/conform/conform/lifecycle"
)

// caller is the half of either side that makes requests.
type caller struct {
	out  *outbox
	done chan struct{}
	// gone is the reason that done is closed.
	gone error

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]openCall
}

type openCall struct {
	accountID string
	answered  chan frame
}

func newCaller(out *outbox) *caller {
	return &caller{out: out, done: make(chan struct{}), waiting: map[int64]openCall{}}
}

// end fails the open calls and all later ones.
func (c *caller) end(reason error) {
	c.gone = reason
	close(c.done)
}

// call sends params, with accountId added if there is one, and waits for the answer.
func (c *caller) call(ctx context.Context, method, accountID string, params, result any) error {
	return c.begin(ctx, method, accountID, params)(ctx, result)
}

// begin is the first half of call. The request is in line when it returns.
func (c *caller) begin(ctx context.Context, method, accountID string, params any) (wait func(ctx context.Context, result any) error) {
	if err := c.refusal(ctx); err != nil {
		return func(context.Context, any) error { return err }
	}
	body, err := json.Marshal(params)
	if err != nil {
		return func(context.Context, any) error { return fmt.Errorf("encoding %s: %w", method, err) }
	}
	answered := make(chan frame, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = openCall{accountID, answered}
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

	return func(ctx context.Context, result any) (err error) {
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
			// The id stays in waiting, since the other side may still answer it.
			c.out.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"cancel","params":{"id":%d}}`, id))
		}
		return err
	}
}

// refusal is the error of a call that is over before it is written.
func (c *caller) refusal(ctx context.Context) error {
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

// settle hands an answer to its call, and reports whether there is one.
func (c *caller) settle(answer frame) (accountID string, open bool) {
	id, _ := strconv.ParseInt(string(normalized(answer.ID)), 10, 64)
	c.mu.Lock()
	defer c.mu.Unlock()
	call, open := c.waiting[id]
	if open {
		delete(c.waiting, id)
		call.answered <- answer
	}
	return call.accountID, open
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
