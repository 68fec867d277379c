package lifecycle

import (
	"context"
	"errors"
)

// doubt records that the unit being sent may or may not have landed.
func (t *lease) doubt(failure *Failure) {
	i := &t.intent
	i.Status, i.Failure, i.InDoubt = StatusUnknown, failure, true
	i.Doubts++
	if i.Doubts >= maxDoubts || !t.keyHolds() && !t.capabilities.Delivery.Reconcile && !t.mayReplay() {
		t.park()
	}
}

func (t *lease) park() { t.intent.Status, t.intent.Parked = StatusUnknown, true }

// resolve settles an unknown send by the best means that the adapter declares.
func (t *lease) resolve(ctx context.Context) error {
	switch {
	// The same key would only meet the same conflict.
	case t.capabilities.Delivery.Reconcile && (!t.keyHolds() || t.intent.Failure.Kind == KindConflict):
		return t.lookUp(ctx)
	case t.keyHolds():
		return t.send(ctx)
	case t.mayReplay():
		t.intent.InDoubt = false
		return t.send(ctx)
	}
	t.park()
	return t.save(Synced)
}

// keyHolds reports whether the platform still remembers the unit's key.
func (t *lease) keyHolds() bool {
	window := Millis(t.capabilities.Delivery.IdempotencyWindowMs)
	return t.capabilities.Delivery.IdempotencyKey && (window == 0 || t.engine.now()-t.intent.KeyUsedAt < window)
}

// mayReplay is false after a conflict, which says that the message may well be there.
func (t *lease) mayReplay() bool {
	return t.capabilities.Delivery.ReplayUnknown && t.intent.Failure.Kind != KindConflict
}

func (t *lease) lookUp(ctx context.Context) error {
	i := &t.intent
	finding, err := t.adapter.Reconcile(ctx, ReconcileRequest{SendRequest: i.sendRequest(), Since: i.Since})
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		i.Failure = FailureOf(err)
		if i.Failure.Kind != KindRateLimit && !errors.Is(err, ErrAdapterGone) {
			t.doubt(i.Failure)
		}
		t.backOff(i.Failure)
	case finding.Status == FoundSent:
		t.land(finding.Parts)
		t.nextUnit()
	case finding.Status == FoundPartial:
		t.land(finding.Parts)
		i.Status, i.InDoubt = StatusPending, false
	case finding.Status == FoundNothing:
		i.Status, i.InDoubt = StatusPending, false
	default:
		t.doubt(&Failure{Kind: KindUnknown, Sent: SentMaybe, Message: "the look-up could not tell"})
		t.backOff(i.Failure)
	}
	return t.save(Synced)
}
