package lifecycle

import (
	"context"
	"errors"
	"slices"
)

// take moves an intent one step on, and gives up the turn. Its error is the
// store's, or that of ctx. Either way the intent stays as it was last stored,
// so it goes on just as it would after a crash.
func (t *turn) take(ctx context.Context) error {
	defer func() {
		t.engine.mu.Lock()
		defer t.engine.mu.Unlock()
		t.job.busy = false
		t.engine.announce()
	}()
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

func (t *turn) save(sync Sync) error {
	if err := t.engine.write(t.job, &t.intent, sync); err != nil {
		return err
	}
	t.engine.mu.Lock()
	defer t.engine.mu.Unlock()
	t.engine.place(t.job, t.intent)
	return nil
}

func (t *turn) render(ctx context.Context) error {
	i := &t.intent
	batch, err := Render(ctx, t.adapter, RenderRequest{Message: i.Message, Fallback: i.Fallback})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err == nil && len(batch.Units) <= i.Unit {
		err = &Failure{Kind: KindInvalidPayload, Message: "the rendering has no unit left to send"}
	}
	if err != nil {
		failure := *FailureOf(err)
		failure.Sent, failure.Parts = SentNo, nil
		t.fail(&failure)
		return t.save(Synced)
	}
	batch.IdempotencyKey, batch.Units = i.IdempotencyKey, slices.Clone(batch.Units)
	for position := range batch.Units {
		batch.Units[position].Index = position
		if batch.Units[position].Kind == "" {
			batch.Units[position].Kind = UnitUnknown
		}
	}
	i.Batch, i.Setbacks, i.Doubts = &batch, 0, 0
	// If this write is lost, the message is only rendered again.
	return t.save(Unsynced)
}

func (t *turn) send(ctx context.Context) error {
	i := &t.intent
	i.Status, i.NextAttemptAt = StatusSending, 0
	if i.Attempt++; i.Since == 0 {
		i.Since = t.engine.now()
	}
	if err := t.save(Synced); err != nil {
		return err
	}
	parts, err := t.adapter.Send(ctx, i.sendRequest())
	if err == nil {
		t.land(parts)
		t.nextUnit()
		return t.save(Synced)
	}
	failure := FailureOf(err)
	if ctx.Err() != nil && !failure.Kind.Retryable() && failure.Sent == SentNo {
		// The caller gave up waiting. That does not cancel the intent.
		failure = &Failure{Kind: KindTransient, Sent: SentNo, Message: failure.Message, Parts: failure.Parts}
	}
	t.land(failure.Parts)
	t.fail(failure)
	return t.save(Synced)
}

func (t *turn) land(parts []Part) {
	i := &t.intent
	i.Landed = mergeParts(i.Landed, parts, i.Batch.Units[i.Unit].Kind)
}

// nextUnit closes the unit being sent. After the last, the intent has its receipt.
func (t *turn) nextUnit() {
	i := &t.intent
	i.Parts = slices.Concat(i.Parts, i.Landed)
	i.Status, i.Progress, i.Failure, i.NextAttemptAt = StatusPending, Progress{}, nil, 0
	if i.Unit++; i.Unit == len(i.Batch.Units) {
		i.Status, i.Receipt = StatusCommitting, newReceipt(i.Parts, t.engine.now())
	}
}

func (t *turn) commit(ctx context.Context) error {
	if err := t.hook(ctx, t.adapter.AfterSendSuccess); err != nil {
		return err
	}
	t.intent.Status, t.intent.AfterCommitDue = StatusSent, t.delivery.Hooks
	return t.save(Synced)
}

func (t *turn) afterCommit(ctx context.Context) error {
	if err := t.hook(ctx, t.adapter.AfterCommit); err != nil {
		return err
	}
	t.intent.AfterCommitDue = false
	// If this write is lost, the hook only runs again.
	return t.save(Unsynced)
}

// hook fails only when ctx cut the hook short, so that it runs again.
func (t *turn) hook(ctx context.Context, run func(context.Context, HookRequest) error) error {
	if !t.delivery.Hooks {
		return nil
	}
	err := run(ctx, HookRequest{Message: t.intent.Message, Receipt: *t.intent.Receipt})
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	if report := t.engine.config.OnHookError; report != nil && ctx.Err() == nil {
		report(t.intent, err)
	}
	return context.Cause(ctx)
}
