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

	seen     map[Point]int
	calls    map[Place]int
	requests int
	current  callState
	// progressAt is when the case last moved, or when a fault lets it move again.
	progressAt time.Time
}

// callState is about the open call or, when open is nil, the last one.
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
	return tracker{faults: slices.Clone(plan.Faults), crashes: plan.Crashes, seen: map[Point]int{}, calls: map[Place]int{}}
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
	repeats := x.seen[point]
	x.seen[point]++
	point.Repeats = repeats
	if point.Op != OpOpen && point.Op != OpClose {
		x.history.Passed = append(x.history.Passed, Passage{Point: point})
	}
	x.crashAt(point, false)
	return point, context.Cause(x.life)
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
	if len(x.crashes) == 0 || x.crashes[0].At != point || x.crashes[0].After != after {
		return false
	}
	x.crashed, x.crashes = x.crashes[0], x.crashes[1:]
	x.endLife(errCrashed)
	return true
}

func (x *execution) takeFault(point Point) (Fault, bool) {
	i := slices.IndexFunc(x.faults, func(f Fault) bool { return f.At == point })
	if i < 0 {
		return Fault{}, false
	}
	fault := x.faults[i]
	x.faults = slices.Delete(x.faults, i, i+1)
	return fault, true
}

func (x *execution) opened(c *Call) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.history.Calls = append(x.history.Calls, c)
	x.current = callState{open: c, troubled: x.current.refusing, refusing: x.current.refusing}
	x.progressAt = time.Now()
}

func (x *execution) closed(c *Call) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.current.open, x.progressAt = nil, time.Now()
	if x.calls[c.Place]++; x.calls[c.Place] > maxCallsForUnit {
		x.endLife(halt{Endless, fmt.Sprintf("%s was still being tried after %d calls", c.Op, maxCallsForUnit)})
	}
}

// refuseDuring closes the world's port if the plan asks for that at a call. The
// port opens when the call returns, or soon for a call that keeps trying.
func (x *execution) refuseDuring(point Point) (end func()) {
	x.mu.Lock()
	_, refusing := x.takeFault(point)
	x.current.refusing = refusing
	x.mu.Unlock()
	if !refusing {
		return func() {}
	}
	x.stage.world.Unplug()
	x.note("platform", "refuses connections")
	returned, reopened := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(reopened)
		select {
		case <-returned:
		case <-time.After(refuseTime):
		}
		x.mu.Lock()
		x.current.refusing = false
		x.mu.Unlock()
		if err := x.stage.world.Plug(); err != nil {
			x.interrupt(err)
		}
	}()
	return func() { close(returned); <-reopened }
}

// intercept picks the fault for a request. The world is locked.
func (x *execution) intercept(request fake.Request) fake.Fault {
	x.mu.Lock()
	defer x.mu.Unlock()
	current := &x.current
	if x.life == nil || x.life.Err() != nil {
		return fake.Fault{Kind: fake.FreezeBefore}
	}
	x.requests++
	if current.open == nil {
		return fake.Fault{}
	}
	if current.requests++; current.requests > maxRequestsPerCall || x.requests > maxRequestsPerCase {
		x.endLife(halt{Endless, fmt.Sprintf("%s was still open after %d requests", current.open.Op, current.requests-1)})
		return fake.Fault{Kind: fake.FreezeBefore}
	}
	if current.refusing {
		// The adapter came by another port than the account's.
		return fake.Fault{Kind: fake.ResetBefore}
	}
	if !marksPoint(current.open.Op, request.Effect) {
		return fake.Fault{}
	}
	if current.byEffect == nil {
		current.byEffect = map[fake.Effect]int{}
	}
	current.byEffect[request.Effect]++
	point := current.open.Point
	point.Request, point.Nth = request.Effect, current.byEffect[request.Effect]
	x.history.Passed = append(x.history.Passed, Passage{Point: point, Seq: request.Seq, At: time.Now()})
	return x.troubleAt(point)
}

func (x *execution) troubleAt(point Point) fake.Fault {
	current, now := &x.current, time.Now()
	// A call that sends many chunks is moving. One that tries a few times a minute is not.
	if !current.troubled && point.Nth <= maxChunksPerCall {
		x.progressAt = now
	}
	if x.crashAt(point, false) {
		return fake.Fault{Kind: fake.FreezeBefore}
	}
	if x.crashAt(point, true) {
		return fake.Fault{Kind: fake.FreezeAfter}
	}
	if fault, planned := x.takeFault(point); planned {
		current.troubled, x.progressAt = true, now
		if fault.Kind == fake.Hang {
			x.progressAt = now.Add(fault.Wait)
		}
		if fault.Lasting {
			current.lasting, current.lastingLeft = fault, lastingRequests-1
		}
		return fault.Fault
	}
	if current.lastingLeft > 0 && point.Request == current.lasting.At.Request && now.Sub(x.progressAt) < lastingPause {
		current.lastingLeft--
		x.progressAt = now
		return current.lasting.Fault
	}
	return fake.Fault{}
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
