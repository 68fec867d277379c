package crashsim

import (
	"math"
	"slices"
	"sync"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// job is a plan that waits to be run.
type job struct {
	plan *Plan
	done func(*History)
	// deaths counts the processes that have died under it.
	deaths int
}

// lane is a queue of jobs that can share processes. Jobs that crash are kept
// apart from those that do not, so that a slow answer never delays a kill.
type lane struct {
	// alone gives each job a process of its own.
	alone bool
	// queued has a token while there may be jobs.
	queued chan struct{}

	mu   sync.Mutex
	jobs []job
	// accounts is how many may be busy in one process.
	accounts int
	shrinks  int
	workers  int
	// taken counts the jobs taken since the runner last looked.
	taken int
}

func newLane(maxAccounts int) *lane {
	if maxAccounts == 0 {
		maxAccounts = math.MaxInt
	}
	return &lane{queued: make(chan struct{}, 1), accounts: maxAccounts}
}

func (l *lane) put(j job) {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := len(l.jobs)
	if slices.ContainsFunc(j.plan.Faults, func(f Fault) bool { return f.Kind == fake.Hang }) {
		// Its wait is real, so the sooner it starts, the more of it the others hide.
		at = 0
	}
	l.jobs = slices.Insert(l.jobs, at, j)
	l.signal()
}

// take gives the next job, if it fits beside the accounts that are busy.
func (l *lane) take(busy int) (job, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.jobs) == 0 || busy > 0 && l.jobs[0].plan.Accounts() > l.accounts-busy {
		return job{}, false
	}
	j := l.jobs[0]
	l.jobs[0], l.jobs = job{}, l.jobs[1:]
	l.taken++
	if len(l.jobs) > 0 {
		l.signal()
	}
	return j, true
}

func (l *lane) drop(matches func(*Plan) bool) (dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.jobs)
	l.jobs = slices.DeleteFunc(l.jobs, func(j job) bool { return matches(j.plan) })
	return before - len(l.jobs)
}

func (l *lane) signal() {
	select {
	case l.queued <- struct{}{}:
	default:
	}
}

func (l *lane) capacity() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.accounts
}

// shrink learns from a process that stopped with holders of its busy accounts
// frozen in a call. It shrinks by steps, since the adapter may only be slow.
func (l *lane) shrink(busy, holders int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.accounts = min(l.accounts, max(holders, busy/16))
	l.shrinks++
}

// crowdedAfter grows once shrinking has been tried a few times: an adapter that
// is still quiet then is slow, and not short of room.
func (l *lane) crowdedAfter() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return crowdedAfter << min(l.shrinks/4, 4)
}

// hire reports whether the lane should have one more worker, and counts it.
func (l *lane) hire(limit int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.jobs) == 0 || l.workers >= limit {
		return false
	}
	l.workers++
	return true
}

// sluggish reports whether the lane's workers took next to nothing since it was
// last asked, though they could hold more between them.
func (l *lane) sluggish() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := l.taken
	l.taken = 0
	return taken <= l.workers && l.accounts < maxActive
}
