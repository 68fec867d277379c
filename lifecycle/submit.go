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
	j, err := e.submit(request)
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
	c, err := e.submitAndEnlist(request)
	if err != nil {
		return Receipt{}, err
	}
	intent, err := e.await(ctx, c)
	receipt := cmp.Or(intent.Receipt, intent.PartialReceipt(), &Receipt{})
	switch {
	case intent.Parked:
		return *receipt, errors.Join(fmt.Errorf("%w: %w", ErrParked, intent.Failure), err)
	case err != nil || intent.Status == StatusSent:
		return *receipt, err
	case intent.Live.Stage != "" && intent.Status == StatusCancelled:
		return *receipt, &Failure{Kind: KindCancelled, Sent: SentNo, Message: intent.Live.CancelReason}
	default:
		return *receipt, intent.Failure
	}
}

func (e *Engine) submitAndEnlist(request Request) (*caller, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	j, err := e.submit(request)
	if err != nil {
		return nil, err
	}
	return e.enlist(j), nil
}

// submit finds the job of a request's key, or records one. The engine is locked.
func (e *Engine) submit(request Request) (*job, error) {
	if len(request.Message.Payloads) == 0 {
		return nil, errors.New("the message has no payloads")
	}
	j, fresh, err := e.find(request)
	switch {
	case err != nil:
	case fresh:
		err = e.change(j, func(*Intent) {})
	case j.intent.Live.awaitsFinal():
		err = e.conclude(j, request.Message)
	}
	return j, err
}

// find gives the job of a request's key, or a fresh one that is yet to be stored. One that
// waits for its final is given when it is idle, so a write to its preview has settled. The
// engine is locked.
func (e *Engine) find(request Request) (j *job, fresh bool, err error) {
	message := request.Message
	key := cmp.Or(request.IdempotencyKey, message.ID)
	durability := cmp.Or(request.Durability, Required)
	switch {
	case key == "":
		return nil, false, errors.New("the request needs an idempotency key, or its message an id")
	case message.Target.ID == "":
		return nil, false, errors.New("the message has no target id")
	case durability != Required && durability != BestEffort && durability != Disabled:
		return nil, false, fmt.Errorf("durability %q is none of required, best_effort and disabled", durability)
	}
	id := WriteKey(message.Channel, message.AccountID, key)
	if a := e.accounts[message.AccountID]; a == nil || a.adapter == nil {
		return nil, false, fmt.Errorf("account %q has no adapter: call Attach first", message.AccountID)
	}
	for j = e.jobs[id]; j != nil && j.busy && j.intent.Live.awaitsFinal(); j = e.jobs[id] {
		j.draft = Payload{}
		e.idle.Wait()
	}
	if j != nil {
		return j, false, nil
	}
	if durability != Disabled {
		earlier, found, err := e.config.Store.Get(id)
		if found {
			return &job{intent: earlier, durability: Required}, false, nil
		} else if err != nil && durability == Required {
			return nil, false, storeError("looking up the intent", err)
		}
	}
	return &job{durability: durability, intent: Intent{
		ID: id, IdempotencyKey: key, Channel: message.Channel, AccountID: message.AccountID, Message: message,
		Status: StatusPending, CreatedAt: e.now(),
	}}, true, nil
}

// change edits and stores the intent of a job that is not busy. One that is not in its lane
// goes to the back. The engine is locked.
func (e *Engine) change(j *job, edit func(*Intent)) error {
	intent := *cmp.Or(j.unsaved, &j.intent)
	if edit(&intent); !j.queued {
		e.lastSequence++
		intent.Sequence = e.lastSequence
	}
	if err := e.write(j, &intent, Synced); err != nil {
		return err
	}
	e.place(j, intent)
	return nil
}

// write stores an intent as its job's policy asks.
func (e *Engine) write(j *job, intent *Intent, sync Sync) error {
	intent.UpdatedAt = e.now()
	if j.durability == Disabled {
		return nil
	}
	err := e.config.Store.Put(*intent, sync)
	// Once an intent is in the store, going on without it would let recovery send it again.
	if err != nil && j.durability == BestEffort {
		j.durability = Disabled
		return nil
	} else if err != nil {
		return storeError("storing the intent", err)
	}
	j.durability = Required
	return nil
}
