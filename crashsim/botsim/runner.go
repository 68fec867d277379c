package botsim

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// leastSilence outlasts the first retry of the usual clients.
	leastSilence = 3500 * time.Millisecond
	// As many sittings run at once as take startBudget to start, which stands for their memory.
	startBudget  = 12 * time.Second
	mostSittings = 32
	// A start that only waits loads nothing, so up to idleSittings of those run at once.
	idleSittings = 8
	// startTries is how often a start must fail before that is not put down to a busy machine.
	startTries = 3
	// A sitting takes at least leastShare plans with no crash, and one more for each startPerPlan.
	leastShare   = 4
	startPerPlan = 100 * time.Millisecond
)

// Options configures a Runner. Dialect and Ask are required.
type Options struct {
	Dialect fake.Dialect
	// Ask gives a new question, with markers that no other has.
	Ask func(crashsim.Route) crashsim.Step
	// Webhook is the path at which the bot takes pushes, if it does not tell the platform itself.
	Webhook string
	// Patience is the longest silence that is waited out. It defaults to crashsim.DefaultPatience.
	Patience time.Duration
	// Pause is a silence that the bot is known to break.
	Pause time.Duration
	// Patient waits the whole Patience for a missing answer from the first plan on. Otherwise
	// that begins with the second Wait.
	Patient bool
}

// LateError ends a runner whose bot has written after a silence that was taken for its end.
// Start again, with that Pause.
type LateError struct{ Pause time.Duration }

func (e *LateError) Error() string { return "the bot went on after a silence of " + e.Pause.String() }

// Runner runs plans on one bot. Submit may be called from a plan's done, and the rest from one goroutine.
type Runner struct {
	Options
	bot     Bot
	profile *fake.Profile
	ctx     context.Context
	stop    context.CancelCauseFunc

	habit    *crashsim.Habit
	encloses bool
	// startTime and latency are how long the bot first took to listen, and takes to answer.
	startTime, latency time.Duration
	// startWork is the processor time that its first start took, if that is known.
	startWork time.Duration

	seats, starting chan struct{}
	// floor is held for writing by a sitting of a bot that cannot run beside a copy of itself.
	floor sync.RWMutex
	solo  atomic.Bool
	// unshared says that each plan gets a sitting, and oneCrash that each crash does.
	unshared, oneCrash atomic.Bool
	// wentDeaf holds the ids of the plans that have left the bot deaf.
	wentDeaf sync.Map
	kills    atomic.Int64
	sittings sync.WaitGroup
	// dismissControl ends the first sitting, which is watched for as long as it can be.
	dismissControl func()

	mu     sync.Mutex
	queued []job
}

type job struct {
	plan *crashsim.Plan
	done func(*crashsim.History)
}

// Start starts the bot, and learns its habit. A failure of the bot's is a *crashsim.StartError.
// Close the runner to end all that it started.
func Start(ctx context.Context, bot Bot, options Options) (*Runner, error) {
	options.Patience = cmp.Or(options.Patience, crashsim.DefaultPatience)
	cores := runtime.GOMAXPROCS(0)
	r := &Runner{Options: options, bot: bot, profile: options.Dialect.Profile(), starting: make(chan struct{}, cores), dismissControl: func() {}}
	r.ctx, r.stop = context.WithCancelCause(ctx)
	if err := r.learn(); err != nil {
		r.Close()
		return nil, err
	}
	seats := int(startBudget / (r.startTime + 1))
	if r.startWork > 0 {
		seats = max(seats, min(int(startBudget/r.startWork), idleSittings))
	}
	r.seats = make(chan struct{}, min(max(cores, seats), mostSittings))
	return r, nil
}

// Habit is what the bot does when nothing goes wrong.
func (r *Runner) Habit() *crashsim.Habit { return r.habit }

// Profile is that of the platform.
func (r *Runner) Profile() *fake.Profile { return r.profile }

// OneAtATime gives each plan a sitting of its own from now on.
func (r *Runner) OneAtATime() { r.unshared.Store(true) }

// Submit queues a plan for the next Wait. Done gets its history.
func (r *Runner) Submit(plan *crashsim.Plan, done func(*crashsim.History)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.queued = append(r.queued, job{plan, done})
}

// Wait runs the plans. It returns when all are done, or with what keeps the runner from going on.
func (r *Runner) Wait() error {
	for r.ctx.Err() == nil {
		r.mu.Lock()
		jobs := r.queued
		r.queued = nil
		r.mu.Unlock()
		if len(jobs) == 0 {
			break
		}
		r.seat(jobs)
		r.sittings.Wait()
	}
	r.Patient = true
	return context.Cause(r.ctx)
}

// Close kills the bot's processes.
func (r *Runner) Close() {
	r.stop(errors.New("the runner is closed"))
	r.sittings.Wait()
	r.dismissControl()
}

// Silence is how long a sitting waits for more, unless it is to be patient.
func (r *Runner) Silence() time.Duration {
	if r.startTime > startBudget {
		// To wait costs less than to run such a bot again.
		return r.Patience
	}
	return min(max(leastSilence+3*r.latency+r.startTime/2, r.outlastPause()), r.Patience)
}

func (r *Runner) outlastPause() time.Duration { return r.Pause + r.Pause/2 }
