package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// find gives the job of a request's key, or a fresh one that is yet to be stored. One that
// waits for its final is given when it is idle, so a write to its preview has settled. The
// engine is locked.
func (e *Engine) find(ctx context.Context, request Request) (j *job, fresh bool, err error) {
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
	if a := e.accounts[message.AccountID]; a == nil || !a.attached {
		return nil, false, fmt.Errorf("account %q has no adapter: call Attach first", message.AccountID)
	}
	if j, err = e.settled(ctx, id); j != nil || err != nil {
		return j, false, err
	}
	if durability != Disabled {
		earlier, found, err := e.config.Store.Get(id)
		if found {
			j = &job{intent: earlier, durability: Required}
			if !earlier.Finished() {
				// The store took a write that it said had failed.
				err = e.change(j, func(*Intent) {})
			}
			return j, false, err
		} else if err != nil && durability == Required {
			return nil, false, storeError("looking up the intent", err)
		}
	}
	return &job{durability: durability, intent: Intent{
		ID: id, IdempotencyKey: key, Channel: message.Channel, AccountID: message.AccountID, Message: message,
		Status: StatusPending, CreatedAt: e.now(),
	}}, true, nil
}

// settled gives an unfinished job, if there is one, once no write to its preview is open.
func (e *Engine) settled(ctx context.Context, id string) (*job, error) {
	for {
		j := e.jobs[id]
		if j == nil || !j.busy || !j.intent.Live.awaitsFinal() {
			return j, nil
		} else if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		j.draft = Payload{}
		stop := context.AfterFunc(ctx, func() {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.idle.Broadcast()
		})
		e.idle.Wait()
		stop()
	}
}

// change edits and stores the intent of a job that is not busy. One that is not in its lane, or
// is there only for its preview, goes to the back. The engine is locked.
func (e *Engine) change(j *job, edit func(*Intent)) error {
	intent := *cmp.Or(j.unsaved, &j.intent)
	keepsPlace := j.queued && !intent.Live.awaitsFinal()
	if edit(&intent); !keepsPlace {
		e.lastSequence++
		intent.Sequence = e.lastSequence
	}
	if err := e.write(j, &intent, Synced); err != nil {
		return err
	}
	if j.queued && !keepsPlace {
		// A final may also belong in another thread, and so in another lane.
		e.dequeue(j)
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
