package crashsim

import (
	"fmt"
	"math"
	"time"
)

// crowdedAfter is how long a cohort may be quiet before its frozen calls are taken
// to be in the way of the others.
const crowdedAfter = time.Second

// pollPatience is how long a case may be silent before its long polls are answered.
const pollPatience = time.Second

// strainFactor is how much longer a process may be silent while it computes.
const strainFactor = 3

// suspectAfter is the part of its patience after which a silent case may be hanging.
const suspectAfter = 5

// OnSilence has suspect told of the first case that has been silent for long, well before the
// watchdog gives up on it. Suspect must not wait, and may submit plans.
func (r *Runner) OnSilence(suspect func(*Plan)) { r.onSilence.Store(&suspect) }

// watch looks for cases that have stopped moving. While any case in the process
// moves, one that has met no fault may only be waiting its turn.
func (w *worker) watch() {
	if w.process == nil {
		return
	}
	w.runner.dirs.watchRoom()
	now := w.strain
	now.sample(w.process, len(w.active), w.runner.staffing)
	w.setStrain(now)
	calm := time.Since(now.last)
	if w.spins() {
		// What keeps it busy is no work.
		calm = math.MaxInt64
	}
	patience := w.patience(calm)
	movedAt, holders, blocked := w.movedAt, w.busy, false
	w.asleep = 0
	for x := range w.active {
		if x.asleep.Load() {
			w.asleep++
		}
		at, troubled := x.activity()
		if at.After(movedAt) {
			movedAt = at
		}
		// A call may be waiting for its client's long poll, which is no hang.
		if time.Since(at) > pollPatience && time.Since(x.pollsEnded) > pollPatience {
			x.pollsEnded = time.Now()
			x.stage.world.EndPolls()
		}
		if troubled {
			w.judgeSilence(x, min(time.Since(at), calm), patience)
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
	default:
		for x := range w.active {
			w.judgeSilence(x, quiet, patience)
		}
	}
}

func (w *worker) judgeSilence(x *execution, silent, patience time.Duration) {
	if silent > patience {
		x.stall(patience.Round(time.Millisecond))
	} else if silent > patience/suspectAfter {
		if suspect := w.runner.onSilence.Swap(nil); suspect != nil {
			(*suspect)(x.plan)
		}
	}
}

// spins reports whether the process polls in a tight loop.
func (w *worker) spins() (spins bool) {
	for x := range w.active {
		x.mu.Lock()
		spins = spins || x.history.PolledTightly
		x.mu.Unlock()
	}
	return spins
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
	var aside string
	if x.history.PolledTightly {
		aside = ", while the adapter polled in a tight loop"
	}
	if x.current.open != nil {
		x.endLife(halt{Stalled, fmt.Sprintf("%s did not return in %s%s", x.current.open.Op, patience, aside)})
	} else if x.expecting != "" {
		x.endLife(halt{Deaf, x.expecting + aside})
	}
}
