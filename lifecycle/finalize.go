package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"unicode/utf8"
)

// fitsInPlace is what can be said of that only once the final is rendered and due.
func (t *lease) fitsInPlace() bool {
	i, limit := t.intent, t.capabilities.Text.MaxLength
	stale := i.Live.StaleAfterMs > 0 && int64(t.engine.now()-i.Live.VisibleSince) > i.Live.StaleAfterMs
	tooLong := limit > 0 && utf8.RuneCountInString(i.Message.Payloads[0].Text) > limit
	// A stream is appended to, so only a key makes it safe to repeat a write that may have landed.
	unrepeatable := i.Live.Stream != nil && (i.InDoubt || i.Status == StatusSending) && !t.keyHolds()
	return len(i.Batch.Units) == 1 && !stale && !tooLong && !unrepeatable && i.Doubts < maxDoubts
}

// finalizeInPlace turns the preview into the final. Whenever that cannot be done, or known
// to be, the final is sent afresh: the preview is then removed, whatever it shows.
func (t *lease) finalizeInPlace(ctx context.Context) error {
	i := &t.intent
	if !t.fitsInPlace() {
		t.sendAfresh()
		return t.save(Synced)
	}
	i.Status, i.NextAttemptAt, i.KeyUsedAt = StatusSending, 0, cmp.Or(i.KeyUsedAt, t.engine.now())
	i.Attempt++
	if err := t.save(Synced); err != nil {
		return err
	}
	parts, err := t.replacePreview(ctx)
	if err != nil {
		parts = t.failInPlace(FailureOf(err))
	} else if len(parts) == 0 && i.Live.Receipt != nil {
		parts = i.Live.Receipt.Parts
	}
	if err == nil || parts != nil {
		i.Live.forget()
		t.land(parts)
		t.nextUnit()
	}
	return t.saveOutcome()
}

func (t *lease) replacePreview(ctx context.Context) ([]Part, error) {
	i := t.intent
	if i.Live.Stream == nil {
		return t.adapter.Edit(ctx, EditRequest{Message: i.Message.Envelope(), Part: i.Live.Receipt.Parts[0], Unit: i.Batch.Units[0], IdempotencyKey: i.previewKey("final")})
	}
	request := t.streamRequest(i.Message, i.previewKey("final"))
	request.Units = i.Batch.Units
	return t.adapter.FinalizeStream(ctx, request)
}

// failInPlace returns the final's parts if the failure says that the work is done.
func (t *lease) failInPlace(failure *Failure) []Part {
	i, draft := &t.intent, t.intent.Live.Receipt
	switch {
	case failure.Kind == KindConflict && draft != nil:
		return draft.Parts
	case failure.Kind == KindNotFound && draft != nil && !t.capabilities.Live.FreshOnNotFound:
		i.Status, i.Failure = StatusFailed, failure
	case failure.Kind.Permanent() || failure.Kind == KindConflict:
		t.sendAfresh()
	default:
		if failure.Sent != SentNo || !failure.Kind.Retryable() {
			i.Doubts++
		}
		i.Status, i.Failure, i.InDoubt = StatusPending, failure, i.InDoubt || failure.Sent != SentNo
		t.backOff(failure)
	}
	return nil
}

func (t *lease) sendAfresh() {
	i := &t.intent
	i.Status, i.Progress, i.Failure = StatusPending, Progress{}, nil
	i.Live.spoil()
}

// removePreview takes one part of the preview out of the chat.
func (t *lease) removePreview(ctx context.Context) error {
	i, live := &t.intent, &t.intent.Live
	var err error
	if live.Stream != nil {
		request := t.streamRequest(i.Message.Envelope(), i.previewKey("cancel"))
		request.Reason = cmp.Or(live.CancelReason, map[bool]string{true: "replaced", false: "abandoned"}[i.Status == StatusSent])
		err = t.adapter.CancelStream(ctx, request)
	} else {
		part := live.Receipt.Parts[0]
		err = t.adapter.Delete(ctx, DeleteRequest{Target: i.Message.Target, Part: part, IdempotencyKey: i.previewKey("delete", len(live.Receipt.Parts))})
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil && t.retryRemoval(err) {
		return t.save(Unsynced)
	}
	i.Setbacks, i.Doubts, i.Failure, i.NextAttemptAt = 0, 0, nil, 0
	if live.Receipt != nil && len(live.Receipt.Parts) > 1 {
		live.Receipt = newReceipt(live.Receipt.Parts[1:], live.Receipt.SentAt)
	} else {
		live.forget()
	}
	// If this write is lost, the removal is only tried again.
	return t.save(Unsynced)
}

func (t *lease) retryRemoval(err error) bool {
	i, failure := &t.intent, FailureOf(err)
	if failure.Kind != KindRateLimit && !errors.Is(err, ErrAdapterGone) {
		i.Doubts++
	}
	if failure.Kind.Permanent() || i.Doubts >= maxDoubts {
		return false
	}
	i.Failure = failure
	t.backOff(failure)
	return true
}
