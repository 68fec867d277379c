package lifecycle

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"
)

// job is an unfinished intent in memory. Whoever has set busy may move it.
type job struct {
	intent     Intent
	durability Durability
	busy       bool
	queued     bool
}

// laneKey is a target. Order holds within one, and nowhere else.
type laneKey struct{ account, chat, thread string }

func laneOf(intent Intent) laneKey {
	return laneKey{intent.AccountID, intent.Message.Target.ID, intent.Message.ThreadID()}
}

// never is the due time of work that no passing of time makes due.
const never Millis = math.MaxInt64

// place files a job under its intent's new state. The engine is locked.
func (e *Engine) place(j *job, intent Intent) {
	j.intent = intent
	e.jobs[intent.ID] = j
	if intent.Finished() {
		delete(e.jobs, intent.ID)
	}
	key := laneOf(intent)
	if intent.Open() && !j.queued {
		e.lanes[key] = append(e.lanes[key], j)
	} else if !intent.Open() && j.queued {
		// Only the head of a lane ever moves.
		if e.lanes[key] = e.lanes[key][1:]; len(e.lanes[key]) == 0 {
			delete(e.lanes, key)
		}
	}
	j.queued = intent.Open()
	if f := intent.Failure; f != nil && f.Kind == KindRateLimit && f.RetryScope != ScopeTarget {
		a := e.account(intent.AccountID)
		a.pausedUntil = max(a.pausedUntil, intent.NextAttemptAt)
	}
	e.announce()
}

// turn is the right to move one job, with what is needed to do so.
type turn struct {
	engine *Engine
	job    *job
	intent Intent
	account
}

// claim takes the oldest of the heads that are due. With none, it says when to look again.
func (e *Engine) claim(heads ...*job) (claimed *turn, next Millis) {
	now, next := e.now(), never
	var oldest *job
	for _, j := range heads {
		a := e.account(j.intent.AccountID)
		if j.busy || a.adapter == nil {
			continue
		}
		if due := max(j.intent.NextAttemptAt, a.pausedUntil); due > now {
			next = min(next, due)
		} else if oldest == nil || j.intent.Sequence < oldest.intent.Sequence {
			oldest = j
		}
	}
	if oldest == nil {
		return nil, next
	}
	oldest.busy = true
	return &turn{e, oldest, oldest.intent, *e.account(oldest.intent.AccountID)}, now
}

func (e *Engine) heads() []*job {
	heads := make([]*job, 0, len(e.lanes))
	for _, lane := range e.lanes {
		heads = append(heads, lane[0])
	}
	return heads
}

// work takes turns on the jobs that pick offers, until it offers none. Pick runs
// with the engine locked.
func (e *Engine) work(ctx context.Context, pick func() []*job) error {
	for ctx.Err() == nil {
		e.mu.Lock()
		heads := pick()
		t, next := e.claim(heads...)
		changed := e.changed
		e.mu.Unlock()
		if len(heads) == 0 {
			return nil
		}
		if t == nil {
			e.wait(ctx, changed, next)
		} else if err := t.take(ctx); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// wait returns at the due time, or when a job has moved, or when ctx ends.
func (e *Engine) wait(ctx, changed context.Context, due Millis) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(changed, cancel)()
	if due == never {
		<-ctx.Done()
		return
	}
	e.config.Clock.Sleep(ctx, max(due.Time().Sub(e.config.Clock.Now()), time.Millisecond))
}

// await works on a job's lane until that job is no longer open.
func (e *Engine) await(ctx context.Context, j *job) (intent Intent, err error) {
	err = e.work(ctx, func() []*job {
		if !j.queued {
			return nil
		}
		return e.lanes[laneOf(j.intent)][:1]
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	return j.intent, err
}

// Drain works in the calling goroutine, one step at a time, until every intent
// of an attached account is sent, failed or parked. It stops at a store's error.
func (e *Engine) Drain(ctx context.Context) error {
	return e.work(ctx, func() []*job {
		return slices.DeleteFunc(e.heads(), func(j *job) bool { return e.account(j.intent.AccountID).adapter == nil })
	})
}

// Run works on all targets side by side, until ctx ends or the store fails. It
// may be called again after either.
func (e *Engine) Run(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var workers sync.WaitGroup
	defer workers.Wait()
	working := map[laneKey]bool{}
	for ctx.Err() == nil {
		e.mu.Lock()
		for key := range e.lanes {
			if !working[key] {
				working[key] = true
				workers.Go(func() {
					if err := e.work(ctx, func() []*job { return e.headOrRetire(key, working) }); err != nil {
						fail(err)
					}
				})
			}
		}
		changed := e.changed
		e.mu.Unlock()
		e.wait(ctx, changed, never)
	}
	return context.Cause(ctx)
}

func (e *Engine) headOrRetire(key laneKey, working map[laneKey]bool) []*job {
	if len(e.lanes[key]) == 0 {
		delete(working, key)
		return nil
	}
	return e.lanes[key][:1]
}

// unfinished lists the jobs that match, oldest first. The engine is locked.
func (e *Engine) unfinished(matches func(Intent) bool) (found []*job) {
	for _, j := range e.jobs {
		if matches(j.intent) {
			found = append(found, j)
		}
	}
	slices.SortFunc(found, func(a, b *job) int { return cmp.Compare(a.intent.Sequence, b.intent.Sequence) })
	return found
}
