package crashsim

import (
	"fmt"
	"time"
)

// crowdedAfter is how long a cohort may be quiet before its frozen calls are taken
// to be in the way of the others.
const crowdedAfter = time.Second

// watch looks for a cohort that has stopped moving. While any case in the process
// moves, the others may only be waiting their turn.
func (w *worker) watch() {
	movedAt, holders, blocked := w.movedAt, w.busy, false
	for x := range w.active {
		at, _, troubled := x.activity()
		if at.After(movedAt) {
			movedAt = at
		}
		holders -= x.plan.accounts()
		blocked = blocked || !troubled
	}
	quiet := time.Since(movedAt)
	switch {
	case len(w.active) == 0:
	case holders > 0 && (blocked && quiet > w.lane.crowdedAfter() || quiet > w.runner.patience()):
		w.lane.shrink(w.busy, holders)
		w.spent = true
		for x := range w.active {
			x.interrupt(errEvicted)
		}
	case quiet > w.runner.patience():
		for x := range w.active {
			_, op, _ := x.activity()
			x.interrupt(halt{Stalled, fmt.Sprintf("%s did not return in %s", op, w.runner.patience())})
		}
	}
}
