package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// LiveRequest asks for a message to show while it is being written.
type LiveRequest struct {
	// Request has a message with no payloads yet. It is always durable.
	Request
	// Mode defaults to LivePartial. Where the adapter cannot give it, there is only the final.
	Mode LiveMode
	// Format is that of the text in updates.
	Format Format
}

// Live is a message that is being written. End it with Finalize or Cancel. After a
// restart its preview is removed, unless Begin or Send finishes it under the same key.
type Live struct {
	engine  *Engine
	request LiveRequest
	id      string
	// blocks counts the calls to Block, and blockErr is why one was not recorded. The
	// engine's lock guards both.
	blocks   int
	blockErr error
}

// Begin records the intent of a live message. If its key already has a final, nothing more
// is shown, and Finalize returns the first receipt.
func (e *Engine) Begin(request LiveRequest) (*Live, error) {
	request.Mode, request.Durability = cmp.Or(request.Mode, LivePartial), Required
	request.IdempotencyKey, request.Message.Payloads = cmp.Or(request.IdempotencyKey, request.Message.ID), nil
	if mode := request.Mode; mode != LivePartial && mode != LiveBlock && mode != LiveProgress && mode != LiveNative {
		return nil, fmt.Errorf("the mode %q is none of partial, block, progress and native", mode)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	j, fresh, err := e.find(context.Background(), request.Request)
	if err != nil {
		return nil, err
	}
	if fresh || j.intent.Live.Stage == StageAbandoned {
		err = e.change(j, func(i *Intent) { e.startWriting(i, request) })
	}
	if err != nil {
		return nil, err
	}
	return &Live{engine: e, request: request, id: j.intent.ID}, nil
}

func (e *Engine) startWriting(i *Intent, request LiveRequest) {
	i.Status, i.Live.Stage = StatusPending, StageWriting
	if i.Live.Shows() {
		// Its removal may have begun, and on some platforms an edit would not notice.
		return
	}
	can := e.account(i.AccountID).capabilities.Live
	i.Message, i.Progress = request.Message, Progress{}
	i.Live = LiveState{Mode: request.Mode, Stage: StageWriting, StaleAfterMs: can.StaleAfterMs, Round: i.Live.Round + 1, Lost: i.Live.Lost}
	if i.Live.Mode == LiveNative && !can.NativeStream {
		i.Live.Mode = LivePartial
	}
	// A quote is of one message, which the answer may turn out not to be about.
	quotes := i.Message.Relation != nil && i.Message.Relation.Quote != ""
	i.Live.Halted = quotes || i.Message.Origin.IsNotice() || !can.allows(i.Live.Mode)
}

// abandon is what a restart makes of a message that was being written.
func abandon(i *Intent) {
	i.Status, i.Live.Stage = StatusCancelled, StageAbandoned
	i.Live.spoil()
}

// Update sets the text so far, or the status line. It does not wait: Run or Drain shows
// the latest text, at most once a second.
func (l *Live) Update(text string) {
	e := l.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	if j := e.jobs[l.id]; j != nil && j.intent.Live.Stage == StageWriting && !j.intent.Live.Halted {
		j.draft = Payload{Text: text, Format: l.request.Format}
		e.queue(j)
	}
}

// Flush waits until the latest text has been shown or dropped. Without Run, it does that work.
func (l *Live) Flush(ctx context.Context) error {
	e := l.engine
	e.mu.Lock()
	j := e.jobs[l.id]
	if j == nil || j.intent.Live.Stage != StageWriting {
		e.mu.Unlock()
		return nil
	}
	c := e.enlist(j)
	e.mu.Unlock()
	_, err := e.await(ctx, c)
	return err
}

// Finalize is [Engine.Send] for the final, which keeps the account and target of Begin. It
// takes the preview's place where it can. Otherwise it is sent afresh, and the preview is
// removed once it has landed. The final is recorded only when no write to the preview is open.
func (l *Live) Finalize(ctx context.Context, final Message) (Receipt, error) {
	request := l.request.Request
	final.Channel, final.AccountID, final.Target = request.Message.Channel, request.Message.AccountID, request.Message.Target
	final.ID = cmp.Or(final.ID, request.Message.ID)
	request.Message = final
	return l.engine.Send(ctx, request)
}

// Cancel ends a message that has no final, and waits until its preview is removed.
func (l *Live) Cancel(ctx context.Context, reason string) error {
	e := l.engine
	c, err := func() (*caller, error) {
		e.mu.Lock()
		defer e.mu.Unlock()
		j, _, err := e.find(ctx, l.request.Request)
		switch {
		case err != nil:
			return nil, err
		case j.intent.Live.awaitsFinal():
			err = e.change(j, func(i *Intent) {
				i.stopWriting()
				i.Status, i.Live.CancelReason = StatusCancelled, reason
			})
		case j.intent.Status != StatusCancelled:
			err = errors.New("the message has its final, and cannot be cancelled")
		}
		if err != nil {
			return nil, err
		}
		return e.enlist(j), nil
	}()
	if err == nil {
		_, err = e.await(ctx, c)
	}
	return err
}

// stopWriting ends the throttle on updates. A wait that the platform asked for stays.
func (i *Intent) stopWriting() {
	i.Live.Stage = StageEnded
	if i.Live.Opening == nil {
		i.Progress = Progress{}
		if i.Failure == nil || i.Failure.RetryAfterMs == 0 {
			i.NextAttemptAt, i.Failure = 0, nil
		}
	}
}

// conclude gives a live intent its final. The engine is locked, and the job is idle.
func (e *Engine) conclude(j *job, final Message) error {
	blocks, err := e.blocksOf(j.intent)
	if err != nil {
		return err
	}
	if len(blocks) > 0 {
		final.Payloads = without(final.Payloads, blocks)
	}
	return e.change(j, func(i *Intent) {
		if !replaces(final, i.Message) || len(blocks) > 0 {
			i.Live.spoil()
		}
		i.stopWriting()
		final.Target = i.Message.Target
		i.Status, i.Message = StatusPending, final
		if len(final.Payloads) == 0 {
			i.Status, i.Receipt = StatusSent, newReceipt(nil, e.now())
		}
	})
}

// replaces reports whether an edit can turn a preview into the final.
func replaces(final, preview Message) bool {
	if r := final.Relation; r != nil && (r.Quote != "" || r.Kind == RelationSystem && r.Reason == "error") {
		return false
	}
	return len(final.Payloads) == 1 && final.Payloads[0].Kind() == UnitText && !final.Origin.IsNotice() &&
		final.ReplyToID() == preview.ReplyToID() && final.ThreadID() == preview.ThreadID() && final.Silent == preview.Silent
}
