package crashsim

import (
	"context"
	"errors"
	"fmt"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// maxActive bounds the cases that run in one process at a time, and so its memory and
	// open sockets.
	maxActive = 64
	// maxAsleep is how many more may sit out a wait, so that their waits overlap.
	maxAsleep = 512

	watchdogTick = 100 * time.Millisecond
)

// errEvicted is the cause with which a case is stopped, to be run again from its start.
var errEvicted = errors.New("evicted")

// worker runs the cases of a lane on one process after another, against a server
// of its own. All of its state belongs to its goroutine.
type worker struct {
	runner *Runner
	lane   *lane
	server *fake.Server

	process *process
	strain  strain
	// spent says that the process takes no more cases.
	spent bool
	// exit is how the process ended, if it did so by itself.
	exit error

	// A case is active while it runs, frozen until the kill, and then recovering
	// until the next process has room for it.
	active     map[*execution]bool
	frozen     []*execution
	recovering []*execution
	// done holds the copies in a crowd that wait for the rest.
	done []lifeEnd
	// busy counts the accounts of active cases, and of frozen ones with an open call.
	busy int
	// asleep counts the active cases whose engine was really waiting at the last tick.
	asleep  int
	movedAt time.Time
	ended   chan lifeEnd
}

type lifeEnd struct {
	x     *execution
	cause error
}

func (w *worker) run(ctx context.Context) error {
	defer w.stop()
	w.setStrain(newStrain(w.runner.staffing))
	tick := time.NewTicker(watchdogTick)
	defer tick.Stop()
	for {
		if err := w.admit(ctx); err != nil {
			return err
		}
		if len(w.active) == 0 && (w.spent || len(w.frozen) > 0) {
			w.kill()
			continue
		}
		var died, queued <-chan struct{}
		if w.process != nil && w.exit == nil {
			died = w.process.Done()
		}
		if w.hasRoom() {
			queued = w.lane.queued
		}
		select {
		case end := <-w.ended:
			w.settle(end)
		case <-queued:
		case <-died:
			w.bury()
		case <-tick.C:
			w.watch()
		case <-ctx.Done():
			return nil
		}
	}
}

func (w *worker) hasRoom() bool {
	awake := len(w.active) - min(w.asleep, maxAsleep)
	return !w.spent && awake < w.strain.window && awake+len(w.frozen) < w.runner.staffing.cohort && w.busy < w.lane.capacity()
}

// admit starts cases while there is room: those that recover first.
func (w *worker) admit(ctx context.Context) (err error) {
	for w.hasRoom() && ctx.Err() == nil {
		var cases []*execution
		if len(w.recovering) > 0 {
			cases, w.recovering = w.recovering[:1:1], w.recovering[1:]
		} else if j, ok := w.lane.take(w.busy); ok {
			cases = w.prepare(j)
		} else {
			return nil
		}
		if w.process == nil {
			if w.process, err = w.runner.startProcess(ctx); err != nil {
				w.recovering = append(w.recovering, cases...)
				return err
			}
			w.process.server.Store(w.server)
		}
		for _, x := range cases {
			w.active[x] = true
			w.busy += x.plan.Accounts()
			x.enter(ctx, w.process)
			w.runner.crew.run(func() { w.ended <- lifeEnd{x, x.live()} })
		}
	}
	return nil
}

// prepare sets the stage for a job's case and its copies. If it cannot, it ends the job.
func (w *worker) prepare(j job) (cases []*execution) {
	for range 1 + j.plan.Crowd {
		x, err := newExecution(j, w.server, w.runner)
		x.history.Alone = w.lane.alone
		if err != nil {
			for _, prepared := range cases {
				prepared.stage.close()
			}
			w.runner.deliver(lifeEnd{x, fmt.Errorf("cannot set up the case: %w", err)})
			return nil
		}
		cases = append(cases, x)
	}
	return cases
}

// settle deals with a case whose life has ended.
func (w *worker) settle(end lifeEnd) {
	x := end.x
	delete(w.active, x)
	w.movedAt = time.Now()
	if x.holding && errors.Is(end.cause, errCrashed) {
		w.frozen = append(w.frozen, x)
		return
	}
	w.busy -= x.plan.Accounts()
	// A call that was given up may go on doing anything.
	w.spent = w.spent || x.holding || x.stillListens
	switch {
	case errors.Is(end.cause, errCrashed):
		w.frozen = append(w.frozen, x)
		w.spent = w.spent || w.lane.alone
	case errors.Is(end.cause, errEvicted):
		x.finish(end.cause)
		w.runner.requeue(w.lane, x.job, w.exit != nil)
	case w.lane.alone:
		w.spent, w.done = true, append(w.done, end)
		if len(w.active) == 0 {
			// Once the process is gone, nothing that it logged is still on its way.
			w.kill()
			w.runner.deliver(w.done[0], w.done[1:]...)
			w.done = nil
		}
	default:
		w.runner.deliver(end)
	}
}

// kill ends the process, and with it the lives of all the frozen cases.
func (w *worker) kill() {
	if w.process == nil {
		return
	}
	_ = w.process.kill()
	w.server.CutConnections()
	w.process.awaitCalls()
	kill := w.runner.kills.Add(1)
	for _, x := range w.frozen {
		x.recover(kill)
	}
	w.recovering = append(w.recovering, w.frozen...)
	w.setStrain(newStrain(w.runner.staffing))
	w.process, w.frozen, w.busy, w.asleep, w.spent, w.exit = nil, nil, 0, 0, false, nil
}

// bury deals with a process that ended by itself. Which case brought that about
// is known only if there was just one.
func (w *worker) bury() {
	w.spent = true
	if w.exit = w.process.kill(); w.exit == nil {
		w.exit = errors.New("the adapter stopped answering")
	}
	cause := errEvicted
	if len(w.active) == 1 || w.lane.alone {
		cause = deathBy(w.exit)
	}
	for x := range w.active {
		x.interrupt(cause)
	}
}

func (w *worker) stop() {
	if w.process != nil {
		_ = w.process.kill()
	}
	for x := range w.active {
		x.interrupt(context.Canceled)
	}
	for range len(w.active) {
		(<-w.ended).x.stage.close()
	}
	for _, x := range append(w.frozen, w.recovering...) {
		x.stage.close()
	}
	for _, end := range w.done {
		end.x.stage.close()
	}
	w.server.Close()
}
