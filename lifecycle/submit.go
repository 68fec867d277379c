package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// Durability says what a send does about its store.
type Durability string

// The policies. Empty means Required.
const (
	// Required sends nothing when the intent cannot be written.
	Required Durability = "required"
	// BestEffort sends directly when the intent cannot be written.
	BestEffort Durability = "best_effort"
	// Disabled always sends directly. Its key is remembered only while it is open.
	Disabled Durability = "disabled"
)

// Request asks for a message to be sent.
type Request struct {
	// Message is kept, so its slices and pointers must not change afterwards.
	Message Message
	// IdempotencyKey names the send within its account. It defaults to the
	// message's ID. A second request with the same key sends nothing.
	IdempotencyKey string
	Durability     Durability
}

// ErrParked is the error of a send whose outcome is unknown and is left to an
// operator. See [Engine.Parked].
var ErrParked = errors.New("the outcome is unknown, so the intent is parked")

// Submit records an intent, and returns it as it stands. Run, Drain or Send
// delivers it.
func (e *Engine) Submit(request Request) (Intent, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	j, err := e.submit(context.Background(), request)
	if err != nil {
		return Intent{}, err
	}
	return j.intent, nil
}

// Send records an intent, and waits until it is sent, failed or parked. The
// receipt names whatever landed, also beside an error.
//
// The end of ctx ends the wait, and does not cancel the intent. Unless Run is
// active, it also cuts short an open adapter call, whose outcome is then unknown.
func (e *Engine) Send(ctx context.Context, request Request) (Receipt, error) {
	c, err := e.submitAndEnlist(ctx, request)
	if err != nil {
		return Receipt{}, err
	}
	return e.awaitReceipt(ctx, c)
}

func (e *Engine) awaitReceipt(ctx context.Context, c *caller) (Receipt, error) {
	intent, err := e.await(ctx, c)
	receipt := cmp.Or(intent.Receipt, intent.PartialReceipt(), &Receipt{})
	switch {
	case intent.Parked:
		return *receipt, errors.Join(fmt.Errorf("%w: %w", ErrParked, intent.Failure), err)
	case err != nil || intent.Status == StatusSent:
		return *receipt, err
	case intent.Live.Stage != "" && intent.Status == StatusCancelled:
		// The intent's own failure, if it still has one, is that of its preview.
		failure := &Failure{Kind: KindCancelled, Sent: SentNo, Message: intent.Live.CancelReason}
		if intent.InDoubt {
			failure.Sent = SentMaybe
		}
		return *receipt, failure
	default:
		return *receipt, intent.Failure
	}
}

func (e *Engine) submitAndEnlist(ctx context.Context, request Request) (*caller, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	j, err := e.submit(ctx, request)
	if err != nil {
		return nil, err
	}
	return e.enlist(j), nil
}

// submit finds the job of a request's key, or records one. The engine is locked.
func (e *Engine) submit(ctx context.Context, request Request) (*job, error) {
	if len(request.Message.Payloads) == 0 {
		return nil, errors.New("the message has no payloads")
	}
	j, fresh, err := e.find(ctx, request)
	switch {
	case err != nil:
	case fresh:
		err = e.change(j, func(*Intent) {})
	case j.intent.Live.awaitsFinal():
		err = e.conclude(j, request.Message)
	}
	return j, err
}
