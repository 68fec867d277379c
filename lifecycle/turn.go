package lifecycle

import "context"

// turn is the right to move one job, with what is needed to do so.
type turn struct {
	engine *Engine
	job    *job
	intent Intent
	attachment
}

func take(ctx context.Context, t *turn) error {
	defer t.release()
	return t.move(ctx)
}

// move takes an intent one step on. Its error is the store's, or that of ctx.
func (t *turn) move(ctx context.Context) error {
	err := t.step(ctx)
	// What has landed is committed in the same turn, so that no rate limit delays it.
	for err == nil && ctx.Err() == nil && t.intent.Receipt != nil && t.intent.Open() && t.intent.NextAttemptAt == 0 {
		err = t.step(ctx)
	}
	return err
}

func (t *turn) step(ctx context.Context) error {
	if t.job.unsaved != nil {
		t.intent = *t.job.unsaved
		return t.saveOutcome()
	}
	switch t.intent.Status {
	case StatusSending:
		t.doubt(&Failure{Kind: KindUnknown, Sent: SentMaybe, Message: "the send was interrupted"})
		return t.save(Synced)
	case StatusUnknown:
		return t.resolve(ctx)
	case StatusCommitting:
		return t.commit(ctx)
	case StatusSent:
		return t.afterCommit(ctx)
	default:
		if t.intent.Batch == nil {
			return t.render(ctx)
		}
		return t.send(ctx)
	}
}

func (t *turn) release() {
	e := t.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	t.job.busy = false
	e.turns--
	e.offer(e.laneOf(t.intent))
}

// save stores the intent. If that fails, the job stays as it was last stored.
func (t *turn) save(sync Sync) error {
	e := t.engine
	if err := e.write(t.job, &t.intent, sync); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.place(t.job, t.intent)
	// Reconfigured passed over this job if it came while the refused call was open.
	if t.intent.awaitsConfig() && t.configuration != e.account(t.intent.AccountID).configuration {
		return e.change(t.job, e.requeue)
	}
	return nil
}

// saveOutcome saves the answer to a send, which cannot be had a second time. If
// the store fails, the answer is kept for the caller and for the next turn.
func (t *turn) saveOutcome() error {
	err := t.save(Synced)
	if err != nil {
		t.engine.mu.Lock()
		defer t.engine.mu.Unlock()
		if t.job.queued {
			t.job.unsaved = &t.intent
		}
	}
	return err
}
