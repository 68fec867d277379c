package lifecycle

import "context"

// lease is the right to move one job, with what is needed to do so.
type lease struct {
	engine *Engine
	job    *job
	intent Intent
	attachment
	// draft is the text to preview. redraft, if set, is text to try again in another mode.
	draft, redraft Payload
}

// move takes an intent one step on. Its error is the store's, or that of ctx.
func (t *lease) move(ctx context.Context) error {
	err := t.step(ctx)
	// What has landed is committed in the same lease, so that no rate limit delays it.
	for err == nil && ctx.Err() == nil && (t.intent.Status == StatusCommitting || t.intent.AfterCommitDue) && t.intent.NextAttemptAt == 0 {
		err = t.step(ctx)
	}
	return err
}

func (t *lease) step(ctx context.Context) error {
	if t.job.unsaved != nil {
		t.intent = *t.job.unsaved
		return t.saveOutcome()
	}
	switch i := t.intent; {
	case i.Live.Opening != nil:
		return t.settleOpening(ctx)
	case i.Live.Stage == StageWriting:
		return t.preview(ctx)
	case i.Status == StatusCancelled || i.Status == StatusSent && !i.AfterCommitDue:
		return t.removePreview(ctx)
	case i.Live.CanFinalizeInPlace && i.Batch != nil:
		return t.finalizeInPlace(ctx)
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

func (t *lease) release() {
	e := t.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	t.job.busy = false
	e.leases--
	if live := t.job.intent.Live; live.Stage == StageWriting && !live.Halted && t.job.unsaved == nil {
		if t.job.draft.Text == "" {
			t.job.draft = t.redraft
		}
		// Text that keeps coming must not keep the head of the lane.
		e.dequeue(t.job)
	}
	e.queue(t.job)
	e.idle.Broadcast()
}

// save stores the intent. If that fails, the job stays as it was last stored.
func (t *lease) save(sync Sync) error {
	e := t.engine
	if err := t.register(); err != nil {
		return err
	}
	if err := e.write(t.job, &t.intent, sync); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.place(t.job, t.intent)
	// Reconfigured passed over this job if it came while the refused call was open.
	if t.intent.awaitsConfig() && t.configuration != e.account(t.intent.AccountID).configuration {
		return e.change(t.job, requeue)
	}
	return nil
}

// saveOutcome saves the answer to a send, which cannot be had a second time. If
// the store fails, the answer is kept for the caller and for the next lease.
func (t *lease) saveOutcome() error {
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
