package lifecycle

import (
	"context"
	"errors"
	"slices"
)

func (t *lease) render(ctx context.Context) error {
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
		if errors.Is(err, ErrAdapterGone) {
			failure.Kind = KindTransient
		}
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

func (t *lease) send(ctx context.Context) error {
	i := &t.intent
	i.Status, i.NextAttemptAt = StatusSending, 0
	if i.Attempt++; i.Since == 0 {
		i.Since = t.engine.now()
	}
	if !i.InDoubt {
		i.KeyUsedAt = t.engine.now()
	}
	if err := t.save(Synced); err != nil {
		return err
	}
	if ctx.Err() != nil {
		// The adapter could not say that a call which starts too late sent nothing.
		t.fail(&Failure{Kind: KindTransient, Sent: SentNo, Message: context.Cause(ctx).Error()})
		return t.saveOutcome()
	}
	parts, err := t.adapter.Send(ctx, i.sendRequest())
	if err == nil {
		t.land(parts)
		t.nextUnit()
		return t.saveOutcome()
	}
	failure := FailureOf(err)
	if ctx.Err() != nil && !failure.Kind.Retryable() && failure.Sent == SentNo {
		// The caller gave up waiting. That does not cancel the intent.
		failure = &Failure{Kind: KindTransient, Sent: SentNo, Message: failure.Message, Parts: failure.Parts}
	}
	t.land(failure.Parts)
	t.fail(failure)
	return t.saveOutcome()
}

func (t *lease) land(parts []Part) {
	i := &t.intent
	i.Landed = mergeParts(i.Landed, parts, i.Batch.Units[i.Unit].Kind)
}

// nextUnit closes the unit being sent. After the last, the intent has its receipt.
func (t *lease) nextUnit() {
	i := &t.intent
	i.Parts = slices.Concat(i.Parts, i.Landed)
	i.Status, i.Progress, i.Failure, i.NextAttemptAt = StatusPending, Progress{}, nil, 0
	if i.Unit++; i.Unit == len(i.Batch.Units) {
		i.Status, i.Receipt = StatusCommitting, newReceipt(i.Parts, t.engine.now())
	}
}
