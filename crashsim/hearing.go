package crashsim

import (
	"context"
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// A message that never comes gives no sign. So the human writes a later one, and a message
// is lost if it is still not there a while after that. Time alone gives no verdict: the
// waits are longer for a case that runs alone, as each failure is made to.
const (
	// beforeProbe is how long to wait before writing the later message.
	beforeProbe = 200 * time.Millisecond
	afterProbe  = time.Second
	// ackWait is the longest that an acknowledgement may follow its permission.
	ackWait     = 2 * time.Second
	aloneFactor = 2
)

// await attends to the adapter until done holds, or it has been silent for limit. Zero means
// no limit. Unless a handler is waiting, the engine works meanwhile.
func (x *execution) await(done func() bool, limit time.Duration) error {
	if x.history.Alone && limit > beforeProbe {
		limit *= aloneFactor
	}
	for since := time.Now(); ; {
		changed := x.stage.world.Changed()
		fresh, slowDisk := x.attend()
		if !x.handling {
			calls := len(x.history.Calls)
			if err := x.engine.Drain(x.life); err != nil {
				return err
			}
			fresh = fresh || len(x.history.Calls) > calls
		}
		if x.life.Err() != nil {
			return context.Cause(x.life)
		}
		if fresh || slowDisk != nil {
			since = time.Now()
		}
		if fresh || slices.ContainsFunc(x.unanswered, (*letter).isSafe) {
			continue
		}
		var silent <-chan time.Time
		if slowDisk == nil && (done() || limit > 0 && time.Since(since) >= limit) {
			return nil
		} else if limit > 0 {
			silent = time.After(limit - time.Since(since))
		}
		select {
		case <-changed:
		case <-x.mailbox.rung:
		case <-slowDisk:
		case <-silent:
		case <-x.life.Done():
		}
	}
}

// require is await under the watchdog, which ends the case with that complaint.
func (x *execution) require(complaint string, done func() bool) error {
	x.expect(complaint)
	defer x.expect("")
	return x.await(done, 0)
}

func (x *execution) expect(complaint string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.expecting, x.progressAt = complaint, time.Now()
}

func (x *execution) allAccepted() bool {
	return !slices.ContainsFunc(x.history.Said, func(s *Said) bool { return !s.givenUp && slices.Contains(s.accepted, false) })
}

// hearOut waits until all that has been said is answered and acknowledged, or is lost.
func (x *execution) hearOut() error {
	if err := x.await(x.allAccepted, beforeProbe); err != nil {
		return err
	}
	if !x.allAccepted() {
		began := time.Now()
		x.stage.world.RetryNow()
		if err := x.probe(); err != nil {
			return err
		}
		// An adapter may take each chat in a queue of its own, and one may be slower than the probe's.
		tried := func() bool { return x.allAccepted() || x.turnedAway() }
		if err := x.await(tried, max(afterProbe, 2*time.Since(began), x.process.loadingTime())); err != nil {
			return err
		}
		if err := x.awaitSecondTry(); err != nil {
			return err
		}
		for _, said := range x.history.Said {
			said.givenUp = true
		}
	}
	// Nothing waits for a forgery, so earlier events may not have had their turn yet. hearLast gives them that.
	if said := x.history.Said; len(said) > 0 && said[len(said)-1].Forged {
		return nil
	}
	return x.awaitAcks()
}

// turnedAway reports whether the engine failed to record a message, and has not been given it again.
func (x *execution) turnedAway() bool {
	return slices.ContainsFunc(x.history.Heard, func(h *Heard) bool { return h.DiskFailed && !h.Said.givenUp && !h.Said.accepted[h.Account] })
}

// awaitSecondTry skips the platform's wait before it offers such a message again. A client that
// tries again by itself may pause for a good while.
func (x *execution) awaitSecondTry() error {
	if !x.turnedAway() {
		return nil
	}
	if err := x.await(x.allAccepted, beforeProbe); err != nil {
		return err
	}
	x.stage.world.Outwait(x.stage.profile.Inbound.Deadline)
	x.stage.world.RetryNow()
	return x.await(x.allAccepted, max(afterProbe, x.patience/aloneFactor))
}

// probe has the human write in the direct chat, and waits until every account has passed
// that on. Whatever the platform announced before it has had its chance by then.
func (x *execution) probe() error {
	if err := x.require("it stopped asking for events", x.allListen); err != nil {
		return err
	}
	said := x.remark(x.stage.target(Route{Chat: fake.Direct}), "Is anyone there?")
	return x.require("not every account passed on the next direct message", func() bool { return !slices.Contains(said.accepted, false) })
}

func (x *execution) awaitAcks() error {
	if x.history.NeverAcknowledged {
		return nil
	}
	acknowledged := func() bool { return !slices.ContainsFunc(x.stage.bots, (*fake.Account).OwesAck) }
	limit := ackWait
	if len(x.fired.Faults) > 0 {
		// A client may pause for a good while after a fault.
		limit = x.patience / aloneFactor
	}
	err := x.await(acknowledged, limit)
	// A push that missed its deadline on a slow machine may not be due again for minutes.
	if err == nil && !x.handling && x.stage.world.RetryNow() {
		err = x.await(acknowledged, limit)
	}
	x.history.NeverAcknowledged = err == nil && !x.handling && !acknowledged()
	return err
}

// hearLast lets the echoes of the plan's last messages come in.
func (x *execution) hearLast() error {
	if err := x.probe(); err != nil {
		return err
	}
	if slices.ContainsFunc(x.history.Said, func(s *Said) bool { return s.Forged && s.ID != "" }) {
		if err := x.await(x.forgeriesAnswered, afterProbe); err != nil {
			return err
		}
	}
	return x.hearOut()
}

func (x *execution) forgeriesAnswered() bool {
	open := 0
	for _, h := range x.stage.world.Ledger().Handovers {
		if h.Forged && h.Stage == fake.Offered {
			open++
		} else if h.Forged {
			open--
		}
	}
	return open == 0
}
