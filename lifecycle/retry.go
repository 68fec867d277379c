package lifecycle

import "time"

const (
	firstBackoff = time.Second
	maxBackoff   = 5 * time.Minute
	// maxDoubts bounds the replays and look-ups of one unit.
	maxDoubts = 8
	// maxRetryAfterMs is longer than any real wait, and keeps a due time from overflowing.
	maxRetryAfterMs = 1 << 52
)

// fail applies the failure table to the unit being sent.
func (t *lease) fail(failure *Failure) {
	i := &t.intent
	i.Failure = failure
	switch {
	case failure.Kind == KindConflict && len(failure.Parts) > 0:
		t.nextUnit()
	case i.Batch != nil && (failure.Sent != SentNo || failure.Kind == KindConflict):
		t.doubt(failure)
		t.backOff(failure)
	case failure.Kind.Retryable():
		t.retry(failure)
	case !failure.Kind.Permanent() && i.Doubts+1 < maxDoubts:
		i.Doubts++
		t.retry(failure)
	case i.InDoubt && failure.Kind != KindInvalidPayload:
		// This attempt was refused, but an earlier one may have landed. Not so if it
		// was the content that was refused: that was the same, under the same key.
		t.park()
	case failure.Kind == KindCancelled:
		i.Status = StatusCancelled
	case failure.Kind == KindInvalidPayload && t.capabilities.Delivery.Fallback && !i.Fallback:
		i.Status, i.Batch, i.Fallback, i.Progress = StatusPending, nil, true, Progress{Landed: i.Landed}
	case i.mayPassOverUnit() && !failure.Kind.needsNewConfig():
		t.nextUnit()
	default:
		i.Status = StatusFailed
	}
}

// mayPassOverUnit is false for the last unit of a message of which nothing has
// landed, since that message would count as sent.
func (i Intent) mayPassOverUnit() bool {
	if i.Batch == nil || i.Batch.Atomicity != BestEffortParts || i.Batch.Units[i.Unit].Required {
		return false
	}
	return i.Unit+1 < len(i.Batch.Units) || len(i.Parts)+len(i.Landed) > 0
}

func (t *lease) retry(failure *Failure) {
	t.intent.Status = StatusPending
	if t.intent.InDoubt {
		// The key's window may pass during the wait, so the replay is decided afresh.
		t.intent.Status = StatusUnknown
	}
	t.backOff(failure)
}

func (t *lease) backOff(failure *Failure) {
	i := &t.intent
	wait := min(firstBackoff<<min(i.Setbacks, 20), maxBackoff).Milliseconds()
	i.Setbacks++
	// One more, since now is rounded down.
	i.NextAttemptAt = t.engine.now() + Millis(max(wait, min(failure.RetryAfterMs, maxRetryAfterMs))) + 1
}
