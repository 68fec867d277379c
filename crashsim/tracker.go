package crashsim

import (
	"context"
	"fmt"
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// A lasting fault heals after this many requests, so that a call which never
	// gives up still returns, or once the call has backed off for this long.
	lastingRequests = 20
	lastingPause    = 900 * time.Millisecond
	// refuseTime is the longest that a port stays closed.
	refuseTime = time.Second

	// Past any of these a case is endless.
	maxCallsForUnit    = 30
	maxChunksPerCall   = 200
	maxRequestsPerCall = 1000
	maxRequestsPerCase = fake.Retained
)

// tracker follows a run from point to point, and springs the plan's trouble.
// The execution's mutex guards it.
type tracker struct {
	// faults and crashes are those yet to fire. crashed is the one that has just fired.
	faults  []Fault
	crashes []Crash
	crashed Crash
	// fired holds the trouble that has, each at the very point.
	fired     Plan
	tentative bool

	calls    map[Place]int
	requests int
	polls    pollRate
	// current is about the open call, if any, and last about the one that last returned.
	current, last callState
	// limitedUntil is the real time at which the latest rate limit would end.
	limitedUntil time.Time
	// progressAt is when the case last moved, or when a fault lets it move again.
	progressAt time.Time
	// expecting, if set, is the complaint should the adapter not go on taking events.
	// disturbed says that in this life a fault has broken its way of doing so.
	expecting string
	disturbed bool
}

type callState struct {
	open     *Call
	requests int
	byEffect map[fake.Effect]int
	troubled bool
	refusing bool

	lasting     Fault
	lastingLeft int
}

func newTracker(plan *Plan) tracker {
	return tracker{faults: slices.Clone(plan.Faults), crashes: slices.Clone(plan.Crashes), tentative: plan.Tentative, calls: map[Place]int{}}
}

// arrive completes the point of a write or a call that is about to happen. It
// fails if the life has ended, or ends here.
func (x *execution) arrive(point Point) (Point, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.life.Err() != nil {
		return point, context.Cause(x.life)
	}
	point.Life = len(x.history.Kills)
	point.Repeats = x.timesPassed(point)
	if point.Op != OpOpen && point.Op != OpClose {
		x.history.Passed = append(x.history.Passed, Passage{Point: point})
	}
	x.crashAt(point, false)
	return point, context.Cause(x.life)
}

// timesPassed counts the earlier points of this life that differ from this one only in Repeats.
func (x *execution) timesPassed(point Point) int {
	passed := x.history.Passed
	for i := len(passed) - 1; i >= 0 && passed[i].Life == point.Life; i-- {
		if p := &passed[i].Point; p.Op == point.Op && p.Place == point.Place && p.Attempt == point.Attempt && p.Request == "" {
			return p.Repeats + 1
		}
	}
	return 0
}

// firstAt is arrive for a stage of an inbound message. It reports whether that is a point,
// and the life goes on.
func (x *execution) firstAt(op Op, step int) (Point, bool) {
	point := Point{Life: len(x.history.Kills), Op: op, Place: Place{Step: step}}
	if x.life.Err() != nil || x.timesPassed(point) > 0 {
		return point, false
	}
	x.history.Passed = append(x.history.Passed, Passage{Point: point})
	return point, !x.crashAt(point, false)
}

// leave is arrive's counterpart, once the write or call has happened.
func (x *execution) leave(point Point) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.life.Err() == nil {
		x.crashAt(point, true)
	}
	return context.Cause(x.life)
}

func (x *execution) crashAt(point Point, after bool) bool {
	i := slices.IndexFunc(x.crashes, func(c Crash) bool { return c.After == after && x.meets(c.At, point) })
	if i < 0 || i > 0 && !x.tentative {
		return false
	}
	x.crashed = x.crashes[i]
	x.crashed.At, x.crashes = point, slices.Delete(x.crashes, i, i+1)
	x.fired.Crashes = append(x.fired.Crashes, x.crashed)
	x.endLife(errCrashed)
	return true
}

func (t *tracker) meets(planned, point Point) bool {
	if t.tentative {
		planned.Life = point.Life
	}
	return planned == point
}

func (x *execution) takeFault(point Point) (Fault, bool) {
	i := slices.IndexFunc(x.faults, func(f Fault) bool { return x.meets(f.At, point) })
	if i < 0 {
		return Fault{}, false
	}
	fault := x.faults[i]
	fault.At, x.faults = point, slices.Delete(x.faults, i, i+1)
	x.fired.Faults = append(x.fired.Faults, fault)
	return fault, true
}

// opened returns the state of the call that this one is made within, if any.
func (x *execution) opened(c *Call) (outer callState) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.history.Calls = append(x.history.Calls, c)
	outer, x.current = x.current, callState{open: c, troubled: x.current.refusing, refusing: x.current.refusing}
	x.progressAt = time.Now()
	return outer
}

func (x *execution) closed(c *Call, outer callState) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.last = x.current
	x.current.open, x.progressAt = nil, time.Now()
	if outer.open != nil {
		x.current = outer
	}
	if x.calls[c.Place]++; x.calls[c.Place] > maxCallsForUnit {
		x.endLife(halt{Endless, fmt.Sprintf("%s was still being tried after %d calls", c.Op, maxCallsForUnit)})
	}
}

func (x *execution) unfired() (names []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, fault := range x.faults {
		names = append(names, fmt.Sprintf("the fault %s at %s", fault.Kind, fault.At))
	}
	for _, crash := range x.crashes {
		names = append(names, "the crash at "+crash.At.String())
	}
	return names
}
