package lifecycle

import (
	"context"
	"slices"
	"sync"
	"time"
)

// task is a piece of work that has been claimed: a lease on a job, or a dispatch.
type task interface {
	move(ctx context.Context) error
	release()
}

func take(ctx context.Context, t task) error {
	defer t.release()
	return t.move(ctx)
}

// Drain works in the calling goroutine, one step at a time, until every intent
// of an attached account is sent, failed or parked, and every event is handled.
// It stops at a store's error.
func (e *Engine) Drain(ctx context.Context) error {
	return e.work(ctx, &e.changed, take, func() (task, Millis, bool) {
		t, due := e.claimAny()
		return t, due, t == nil && due == never && e.leases == 0
	})
}

// Run works on all targets side by side, until ctx ends or the store fails. Either
// also ends the context of each running handler. Run may then be called again.
func (e *Engine) Run(ctx context.Context) error {
	var tasks sync.WaitGroup
	defer tasks.Wait()
	// A task may be waiting in Send, which must learn that Run will not deliver for it.
	e.countRuns(1)
	defer e.countRuns(-1)
	claiming, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	start := func(taskCtx context.Context, t task) error {
		if _, sends := t.(*lease); sends {
			// A store's error must not cut a send short, which would put it in doubt.
			taskCtx = ctx
		}
		tasks.Go(func() {
			defer t.release()
			if err := t.move(taskCtx); err != nil {
				stop(err)
			}
		})
		return nil
	}
	return e.work(claiming, &e.changed, start, func() (task, Millis, bool) {
		t, due := e.claimAny()
		return t, due, false
	})
}

func (e *Engine) countRuns(change int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.runs += change
	for _, l := range e.lanes {
		e.offer(l)
	}
}

// caller is a Send call that waits for its job.
type caller struct {
	job  *job
	lane *lane
	signal
}

// enlist puts a Send call in line. The engine is locked.
func (e *Engine) enlist(j *job) *caller {
	c := &caller{job: j, lane: e.laneOf(j.intent)}
	at := 0
	if j.queued {
		at, _ = slices.BinarySearchFunc(c.lane.callers, j, func(other *caller, j *job) int { return bySequence(other.job, j) })
	}
	c.lane.callers = slices.Insert(c.lane.callers, at, c)
	return c
}

// await returns once the caller's job is no longer open. It moves the lane itself
// only when no Run and no earlier caller does, since the end of its ctx would put
// a send of theirs in doubt.
func (e *Engine) await(ctx context.Context, c *caller) (Intent, error) {
	j, l := c.job, c.lane
	err := e.work(ctx, &c.signal, take, func() (task, Millis, bool) {
		// A preview that is being flushed leaves the lane if its final is for another thread.
		if left := !j.queued || laneKeyOf(j.intent.Message) != l.key; left || e.runs > 0 || l.callers[0] != c {
			return nil, never, left
		}
		t, due := e.claim(l.jobs[0])
		if t == nil {
			return nil, due, false
		}
		return t, due, false
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	at := slices.Index(l.callers, c)
	l.callers = slices.Delete(l.callers, at, at+1)
	e.offer(l)
	switch {
	case j.unsaved != nil && err != nil:
		return *j.unsaved, err
	case j.intent.Status == StatusSent && !j.queued:
		return j.intent, nil
	default:
		return j.intent, err
	}
}

// work takes the tasks that look claims, until look says that it is done. Between
// them it waits for the due time or the signal. Look runs with the engine locked.
func (e *Engine) work(ctx context.Context, moved *signal, take func(context.Context, task) error, look func() (t task, due Millis, done bool)) error {
	for ctx.Err() == nil {
		e.mu.Lock()
		t, due, done := look()
		switch {
		case done:
			e.mu.Unlock()
			return nil
		case t != nil:
			e.mu.Unlock()
			if err := take(ctx, t); err != nil {
				return err
			}
		default:
			idle, wake := context.WithCancel(ctx)
			moved.sleepers = append(moved.sleepers, wake)
			e.mu.Unlock()
			e.sleep(idle, due)
			wake()
		}
	}
	return context.Cause(ctx)
}

func (e *Engine) sleep(ctx context.Context, due Millis) {
	if due == never {
		<-ctx.Done()
		return
	}
	e.config.Clock.Sleep(ctx, max(due.Time().Sub(e.config.Clock.Now()), time.Millisecond))
}

// signal wakes those who wait for something to move. The engine's lock guards it.
type signal struct{ sleepers []context.CancelFunc }

func (s *signal) wake() {
	for _, wake := range s.sleepers {
		wake()
	}
	s.sleepers = nil
}
