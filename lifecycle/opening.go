package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
)

// A preview's first write is as durable as a send, since a preview whose id is lost can
// never be removed.

func (i Intent) openingRequest() SendRequest {
	opening := i.Live.Opening
	return SendRequest{Message: opening.Message.Envelope(), Unit: *opening.Unit, IdempotencyKey: i.previewKey(i.Live.Writes), Attempt: i.Attempt}
}

func (t *lease) open(ctx context.Context) error {
	i := &t.intent
	inDoubt := i.InDoubt
	if i.Attempt++; i.Since == 0 {
		i.Since, i.KeyUsedAt = t.engine.now(), t.engine.now()
	}
	i.InDoubt, i.NextAttemptAt = true, 0
	if err := t.save(Synced); err != nil {
		return err
	}
	var parts []Part
	var state json.RawMessage
	var err error
	if opening := i.Live.Opening; opening.Unit == nil {
		request := t.streamRequest(opening.Message, i.previewKey(i.Live.Writes))
		if state, err = t.adapter.BeginStream(ctx, request); len(state) == 0 {
			state = request.State
		}
	} else {
		parts, err = t.adapter.Send(ctx, i.openingRequest())
	}
	if err == nil {
		t.opened(parts, state)
	} else if failure := FailureOf(err); len(failure.Parts) > 0 {
		t.opened(failure.Parts, nil)
		i.Live.spoil()
	} else if inDoubt || failure.Sent != SentNo || failure.Kind == KindConflict {
		t.doubtOpening(failure)
	} else {
		t.notOpened(failure)
	}
	return t.saveOutcome()
}

func (t *lease) opened(parts []Part, state json.RawMessage) {
	live := &t.intent.Live
	live.Opening, live.VisibleSince, live.CanFinalizeInPlace = nil, t.engine.now(), !live.Halted
	switch {
	case len(state) > 0:
		live.Stream = state
	case len(parts) > 0:
		t.keepDraft(parts)
	default:
		live.Lost = true
		live.spoil()
	}
	t.afterPreviewWrite(nil)
}

// notOpened deals with a first write that surely did not land.
func (t *lease) notOpened(failure *Failure) {
	live := &t.intent.Live
	refused, text := !failure.Kind.Retryable(), live.Opening.Message.Payloads[0]
	live.Opening = nil
	t.afterPreviewWrite(failure)
	switch {
	case refused && live.Mode == LiveNative:
		live.Mode, live.Halted = LivePartial, live.Halted || !t.capabilities.Live.allows(LivePartial)
		t.intent.NextAttemptAt, t.redraft = 0, text
	case refused && failure.Kind != KindInvalidPayload:
		live.Halted = true
	}
}

func (t *lease) doubtOpening(failure *Failure) {
	i := &t.intent
	if i.Failure = failure; failure.Kind != KindRateLimit {
		i.Doubts++
	}
	t.backOff(failure)
	if i.Doubts >= maxDoubts || !t.keyHolds() && !t.mayLookUpOpening() {
		t.loseOpening(failure)
	}
}

func (t *lease) loseOpening(err error) {
	live := &t.intent.Live
	live.Opening, live.Lost = nil, true
	live.spoil()
	t.afterPreviewWrite(err)
}

func (t *lease) mayLookUpOpening() bool {
	return t.capabilities.Delivery.Reconcile && t.intent.Live.Opening.Unit != nil
}

// settleOpening finds out what became of a first write.
func (t *lease) settleOpening(ctx context.Context) error {
	i := &t.intent
	// A repeat would show a preview only to remove it, so a look-up is better where no one wants it.
	if t.keyHolds() && (!i.Live.Halted && i.Doubts < 2 || !t.mayLookUpOpening()) {
		return t.open(ctx)
	}
	if !t.mayLookUpOpening() {
		t.loseOpening(nil)
		return t.save(Synced)
	}
	finding, err := t.adapter.Reconcile(ctx, ReconcileRequest{SendRequest: i.openingRequest(), Since: i.Since})
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, ErrAdapterGone):
		t.backOff(FailureOf(err))
	case err != nil:
		t.doubtOpening(FailureOf(err))
	case finding.Status == FoundNothing:
		i.Live.Opening, i.Live.LastRenderedHash = nil, ""
		t.afterPreviewWrite(nil)
	case finding.Status == FoundSent || finding.Status == FoundPartial:
		t.opened(finding.Parts, nil)
	default:
		t.doubtOpening(&Failure{Kind: KindUnknown, Sent: SentMaybe, Message: "the look-up could not tell"})
	}
	return t.save(Synced)
}
