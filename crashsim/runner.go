package crashsim

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// DefaultPatience is how long an adapter may be silent, at its start or in a call.
const DefaultPatience = 15 * time.Second

// deathsBeforeAlone is how often a job may be in a process that dies before it gets
// one of its own.
const deathsBeforeAlone = 2

// Options configures a Runner. Dialect is required.
type Options struct {
	// Dialect picks the platform, given what the adapter says of itself.
	Dialect func(lifecycle.Description) (fake.Dialect, error)
	// Config is passed to open.
	Config json.RawMessage
	// Patience defaults to DefaultPatience.
	Patience time.Duration
	Layers   Layers
	// Dir is where the runner makes its folder. It defaults to the system's.
	Dir string
}

// Runner runs plans side by side on one subject. It is safe for concurrent use.
type Runner struct {
	subject  Subject
	options  Options
	adapter  lifecycle.Description
	dialect  fake.Dialect
	shelf    shelf
	dirs     stateDirs
	crew     *crew
	staffing staffing

	ctx                     context.Context
	stop                    context.CancelCauseFunc
	steady, crashing, alone *lane
	// starting bounds the processes that start at once, since that is all computation.
	starting chan struct{}
	// delivering bounds the histories that wait to be read, and so their memory.
	delivering chan struct{}
	// spare is the process that described the adapter, until a worker takes it.
	spare   atomic.Pointer[process]
	workers sync.WaitGroup

	pending atomic.Int64
	idle    chan struct{}
	kills   atomic.Int64
	hurried atomic.Bool
	// onSilence is taken by the first case that may be hanging.
	onSilence atomic.Pointer[func(*Plan)]
	// strained counts the processes that are computing most of the time.
	strained atomic.Int64
}

// Start starts the subject, and checks that it can open an account. A failure of
// the adapter's is a *StartError. Close the runner to end all that it started.
func Start(ctx context.Context, subject Subject, options Options) (_ *Runner, err error) {
	options.Patience = cmp.Or(options.Patience, DefaultPatience)
	files, err := newFolder(subject, options.Dir)
	if err != nil {
		return nil, err
	}
	cores := runtime.GOMAXPROCS(0)
	r := &Runner{
		subject: subject, options: options,
		starting: make(chan struct{}, cores), delivering: make(chan struct{}, workersPerCore*cores), idle: make(chan struct{}, 1),
	}
	r.ctx, r.stop = context.WithCancelCause(ctx)
	files.full = r.stop
	r.shelf.folder, r.dirs.folder = files, files
	r.crew = &crew{work: make(chan func()), dismissed: r.ctx.Done()}
	if err := r.meet(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Runner) meet() error {
	first, err := startProcess(r.ctx, r.subject, r.options.Patience)
	if err != nil {
		return err
	}
	r.spare.Store(first)
	r.adapter, r.staffing = first.Describe(), staffingFor(first.startedIn)
	if r.dialect, err = r.options.Dialect(r.adapter); err != nil {
		return err
	}
	r.steady, r.crashing, r.alone = newLane(r.adapter.MaxAccounts), newLane(r.adapter.MaxAccounts), newLane(1)
	r.alone.alone = true
	r.workers.Go(r.hireWhenSluggish)

	var opening *History
	r.Submit(&Plan{ID: "open"}, func(h *History) { opening = h })
	if err := r.Wait(); err != nil {
		return err
	}
	if opening.Ending != Settled {
		return &StartError{Cause: fmt.Errorf("the adapter could not open and close an account: %s", opening.Reason), Log: first.lastLines()}
	}
	return nil
}

// Adapter is what the subject says of itself.
func (r *Runner) Adapter() lifecycle.Description { return r.adapter }

// Profile is that of the platform that the subject is run against.
func (r *Runner) Profile() *fake.Profile { return r.dialect.Profile() }

// Room is how many plans must be waiting or running to fill every cohort.
func (r *Runner) Room() int { return r.staffing.workers * (r.staffing.cohort + r.staffing.active) }

// Hurry shortens the watchdog, for an adapter that is known to hang.
func (r *Runner) Hurry() { r.hurried.Store(true) }

// OneAtATime keeps each process to one running case from now on, for an adapter
// that mixes up its accounts.
func (r *Runner) OneAtATime() {
	r.steady.shrink(0, 1)
	r.crashing.shrink(0, 1)
}

func (r *Runner) patience() time.Duration {
	if r.hurried.Load() {
		return r.options.Patience / 8
	}
	return r.options.Patience
}

// Submit queues a plan. Done gets its history, in a goroutine of its own, and may
// submit more.
func (r *Runner) Submit(plan *Plan, done func(*History)) {
	r.pending.Add(1)
	switch j := (job{plan: plan, done: done}); {
	case plan.Alone || plan.Crowd > 0:
		r.enqueue(r.alone, j)
	case plan.restarts():
		r.enqueue(r.crashing, j)
	default:
		r.enqueue(r.steady, j)
	}
}

// Withdraw drops the plans that match and have not started. Their done is never
// called. Call it from another plan's done.
func (r *Runner) Withdraw(matches func(*Plan) bool) {
	for _, l := range []*lane{r.steady, r.crashing, r.alone} {
		r.pending.Add(-int64(l.drop(matches)))
	}
}

// Wait returns when every plan is done, or with what keeps the runner from going on.
func (r *Runner) Wait() error {
	for r.pending.Load() > 0 && r.ctx.Err() == nil {
		select {
		case <-r.idle:
		case <-r.ctx.Done():
		}
	}
	return context.Cause(r.ctx)
}

// Close kills the runner's processes, and removes its folder.
func (r *Runner) Close() {
	r.stop(errors.New("the runner is closed"))
	r.workers.Wait()
	if spare := r.spare.Swap(nil); spare != nil {
		_ = spare.kill()
	}
	_ = os.RemoveAll(r.dirs.root)
}

func (r *Runner) enqueue(l *lane, j job) {
	l.put(j)
	// The first plan only opens an account, and needs no second process.
	if limit := min(r.staffing.workers, int(r.pending.Load())); l.hire(limit) {
		r.startWorker(l)
	}
}

func (r *Runner) requeue(l *lane, j job, died bool) {
	if died {
		if j.deaths++; j.deaths >= deathsBeforeAlone {
			l = r.alone
		}
	}
	r.enqueue(l, j)
}

// deliver ends a job, given the end of its case and those of any copies.
func (r *Runner) deliver(end lifeEnd, copies ...lifeEnd) {
	r.delivering <- struct{}{}
	r.workers.Add(1)
	r.crew.run(func() {
		defer r.workers.Done()
		defer func() { <-r.delivering }()
		history := end.x.finish(end.cause)
		for _, other := range copies {
			history.Crowd = append(history.Crowd, other.x.finish(other.cause))
		}
		if r.ctx.Err() == nil {
			end.x.job.done(history)
		}
		if r.pending.Add(-1) == 0 {
			select {
			case r.idle <- struct{}{}:
			default:
			}
		}
	})
}
