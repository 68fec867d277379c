package crashsim

import (
	"fmt"
	"time"
)

// crowdedAfter is how long a cohort may be quiet before its frozen calls are taken
// to be in the way of the others.
const crowdedAfter = time.Second

// pollPatience is how long a case may be silent before its long polls are answered.
const pollPatience = time.Second

// strainFactor is how much longer a process may be silent while it computes.
const strainFactor = 3

// watch looks for cases that have stopped moving. While any case in the process
// moves, one that has met no fault may only be waiting its turn.
func (w *worker) watch() {
	if w.process == nil {
		return
	}
	now := w.strain
	now.sample(w.process, len(w.active), w.runner.staffing)
	w.setStrain(now)
	calm := time.Since(now.last)
	patience := w.patience(calm)
	movedAt, holders, blocked := w.movedAt, w.busy, false
	for x := range w.active {
		at, troubled := x.activity()
		if at.After(movedAt) {
			movedAt = at
		}
		// A call may be waiting for its client's long poll, which is no hang.
		if time.Since(at) > pollPatience && time.Since(x.pollsEnded) > pollPatience {
			x.pollsEnded = time.Now()
			x.stage.world.EndPolls()
		}
		if troubled && min(time.Since(at), calm) > patience {
			x.stall(patience)
		}
		holders -= x.plan.Accounts()
		blocked = blocked || !troubled
	}
	switch quiet := time.Since(movedAt); {
	case blocked && holders > 0 && min(quiet, calm) > min(max(w.lane.crowdedAfter(), w.process.loadingTime()), patience):
		w.lane.shrink(w.busy, holders)
		w.spent = true
		for x := range w.active {
			x.interrupt(errEvicted)
		}
	case quiet > patience:
		for x := range w.active {
			x.stall(patience)
		}
	}
}

// patience is how long the process may be silent, given how long it has not been strained.
func (w *worker) patience(calm time.Duration) time.Duration {
	patience := max(w.runner.patience(), w.process.loadingTime())
	if w.lane.alone && !w.runner.hurried.Load() {
		// This is the last word on a hang, so it outlasts the half minute after which many clients give up.
		patience = max(patience, w.runner.patience()*5/2)
	}
	// A call may have stood in line behind all that the process computed.
	if calm < patience/strainFactor {
		patience *= strainFactor * w.strain.slowdown()
	}
	return patience
}

func (w *worker) setStrain(now strain) {
	if now.strained() && !w.strain.strained() {
		w.runner.strained.Add(1)
	} else if !now.strained() && w.strain.strained() {
		w.runner.strained.Add(-1)
	}
	w.strain = now
}

// activity says when the case last moved, and whether its open call has met a fault.
func (x *execution) activity() (at time.Time, troubled bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	switch {
	case x.current.open != nil:
		return x.progressAt, x.current.troubled
	case x.expecting != "":
		return x.progressAt, x.disturbed
	default:
		return time.Now(), false
	}
}

func (x *execution) stall(patience time.Duration) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.current.open != nil {
		x.endLife(halt{Stalled, fmt.Sprintf("%s did not return in %s", x.current.open.Op, patience)})
	} else if x.expecting != "" {
		x.endLife(halt{Deaf, x.expecting})
	}
}
