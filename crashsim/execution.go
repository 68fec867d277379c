package crashsim

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
)

// errCrashed is the cause with which a planned crash ends a life.
var errCrashed = errors.New("crashed")

// halt is the cause with which a life ends the whole run of a plan.
type halt struct {
	ending Ending
	reason string
}

func (h halt) Error() string { return h.reason }

// execution is one run of a plan. It lives one life at a time, each on the
// process that its worker gives it.
type execution struct {
	job      job
	plan     *Plan
	stage    *stage
	store    *memstore.Store
	crew     *crew
	layers   Layers
	patience time.Duration
	// step is the first of the steps under way. It is kept across a crash, as a gateway's
	// caller would ask again. acting is the one that was last begun.
	step, acting int

	life context.Context
	lifetime
	// since holds the real time of each key's first attempt.
	since     map[string]lifecycle.Millis
	realSleep time.Duration
	asleep    atomic.Bool
	// pollsEnded belongs to the worker.
	pollsEnded time.Time

	// mu guards what follows, which requests and the worker touch too. The world
	// takes it while locked, so it is never held while calling the world.
	mu      sync.Mutex
	history *History
	endLife context.CancelCauseFunc
	tracker
}

// lifetime is what a crash ends.
type lifetime struct {
	process  *process
	engine   *lifecycle.Engine
	adapters []lifecycle.Adapter
	lives    map[int]*lifecycle.Live
	mailbox  *mailbox
	submits  int
	// unanswered holds the inbound calls that wait, and handling says that the handler runs.
	unanswered []*letter
	handling   bool
	news       map[tidings]bool
	// holding says that the life ended with a call still open in the process, and
	// stillListens with an account that could not be closed.
	holding, stillListens bool
}

func newExecution(j job, server *fake.Server, r *Runner) (*execution, error) {
	stage, err := newStage(server, j.plan, r)
	x := &execution{
		job: j, plan: j.plan, stage: stage, store: memstore.New(), crew: r.crew, layers: r.options.Layers, patience: r.patience(),
		since:   map[string]lifecycle.Millis{},
		history: &History{Plan: j.plan, Adapter: r.adapter, Profile: r.dialect.Profile(), Start: stage.world.Now()},
		tracker: newTracker(j.plan),
	}
	// A step makes about this many of each.
	x.history.Passed, x.history.Notes = make([]Passage, 0, 8+16*len(j.plan.Steps)), make([]Note, 0, 8*len(j.plan.Steps))
	x.history.Steps = make([]StepRecord, 0, len(j.plan.Steps))
	for _, bot := range stage.bots {
		x.history.Secrets = append(x.history.Secrets, bot.Secret)
		x.history.Bots = append(x.history.Bots, bot.UserID)
	}
	stage.world.Intercept(x.intercept)
	stage.world.InterceptHandovers(x.interceptHandover)
	return x, err
}

// enter begins a life. The worker may interrupt it from then on.
func (x *execution) enter(ctx context.Context, p *process) {
	x.lifetime = lifetime{process: p, lives: map[int]*lifecycle.Live{}, news: map[tidings]bool{}, mailbox: &mailbox{rung: make(chan struct{}, 1)}}
	p.host(x)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.life, x.endLife = context.WithCancelCause(ctx)
	x.progressAt, x.disturbed = time.Now(), false
}

// interrupt ends the current life, unless it has ended.
func (x *execution) interrupt(cause error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.endLife(cause)
}

// live runs the plan until it is done, which gives nil, or the life is ended.
func (x *execution) live() error {
	defer x.interrupt(errCaseOver)
	err := x.perform()
	if err == nil {
		err = x.closeAccounts()
	}
	if err == nil {
		return nil
	}
	// A poll or a socket is as good as an open call, and to close its account would be a warning.
	x.holding = x.holding || x.plan.Listens
	if cause := context.Cause(x.life); cause != nil {
		err = cause
	}
	x.interrupt(err)
	x.stage.world.Freeze()
	if errors.Is(err, errCrashed) && !x.holding && !x.history.Alone && x.history.Adapter.MaxAccounts > 0 {
		x.makeRoom()
	}
	return err
}

// makeRoom closes the idle accounts of a frozen case, so that an adapter which
// serves few at a time can take more cases before the kill.
func (x *execution) makeRoom() {
	ctx, cancel := context.WithTimeout(x.process.ctx, time.Second)
	defer cancel()
	for _, adapter := range x.adapters {
		_ = adapter.Close(ctx)
	}
	x.holding = ctx.Err() != nil
}

// finish closes the history. Cause is what ended the last life.
func (x *execution) finish(cause error) *History {
	h := x.history
	h.Ended = time.Now()
	x.stage.dirs.watchRoom()
	if x.process != nil {
		x.process.release(x)
		if h.Alone {
			h.Log = x.process.lastLines()
		}
	}
	x.stage.world.Freeze()
	if x.process == nil || !x.plan.Listens || !x.stillListens && !x.holding || !x.process.keepUntilKill(x.stage) {
		x.stage.close()
	}
	h.Ledger = x.stage.world.Ledger()
	h.assignRequests()
	if h.Unfired = x.unfired(); x.plan.Tentative {
		pinned := *x.plan
		pinned.Faults, pinned.Crashes = x.fired.Faults, x.fired.Crashes
		h.Plan, h.Unfired = &pinned, nil
	}
	if stopped, ok := errors.AsType[halt](cause); ok {
		h.Ending, h.Reason = stopped.ending, stopped.reason
	} else if cause != nil {
		h.Ending, h.Reason = Aborted, cause.Error()
	}
	return h
}

func (x *execution) note(actor, text string) {
	x.history.Notes = append(x.history.Notes, Note{Moment: x.stage.world.Mark(), Actor: actor, Text: text})
}

// maxRemarks bounds what a flood of bad output can add to a history.
const maxRemarks = 5

func (x *execution) leaked(line string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.history.Leaks) < maxRemarks {
		x.history.Leaks = append(x.history.Leaks, line)
	}
}

func (x *execution) sawMalformed(err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.history.Malformed) < maxRemarks {
		x.history.Malformed = append(x.history.Malformed, err)
	}
}
