package lifecycle

import (
	"fmt"
	"slices"
)

// Parked lists the intents whose outcome is unknown and that wait for Resend or
// Dismiss, oldest first.
func (e *Engine) Parked() []Intent {
	e.mu.Lock()
	defer e.mu.Unlock()
	var parked []Intent
	for _, j := range e.unfinished(func(i Intent) bool { return i.Parked }) {
		parked = append(parked, j.intent)
	}
	return parked
}

// Resend queues a parked intent again, behind what its target already holds. It
// goes on from the unit in doubt, which may then show twice.
func (e *Engine) Resend(id string) error { return e.unpark(id, requeue) }

// Dismiss cancels a parked intent.
func (e *Engine) Dismiss(id string) error {
	return e.unpark(id, func(intent *Intent) {
		intent.Status, intent.Parked = StatusCancelled, false
		// The removal of its preview, if it has one, counts its own setbacks.
		intent.Setbacks, intent.Doubts = 0, 0
		intent.Failure = &Failure{Kind: KindCancelled, Sent: SentMaybe, Message: "dismissed by an operator"}
	})
}

// Reconfigured says that an account's credentials or rights have changed. It
// queues again the intents that failed for want of them.
func (e *Engine) Reconfigured(accountID string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.account(accountID).configuration++
	for _, j := range e.unfinished(func(i Intent) bool { return i.AccountID == accountID && i.awaitsConfig() }) {
		if err := e.change(j, requeue); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) unpark(id string, edit func(*Intent)) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	j := e.jobs[id]
	if j == nil || !j.intent.Parked {
		return fmt.Errorf("no parked intent has the id %q", id)
	}
	return e.change(j, edit)
}

func requeue(intent *Intent) {
	// The engine's own backoff is over. A wait that the platform asked for is not.
	if intent.Failure.RetryAfterMs == 0 {
		intent.NextAttemptAt = 0
	}
	intent.Status, intent.Parked, intent.Failure = StatusPending, false, nil
	intent.Progress = Progress{Attempt: intent.Attempt, Since: intent.Since, Landed: intent.Landed}
}

// unfinished lists the jobs that match, oldest first. The engine is locked.
func (e *Engine) unfinished(matches func(Intent) bool) (found []*job) {
	for _, j := range e.jobs {
		if matches(j.intent) {
			found = append(found, j)
		}
	}
	slices.SortFunc(found, bySequence)
	return found
}
