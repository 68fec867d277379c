package lifecycle

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// Everything in this file runs with the engine locked.

// job is an unfinished intent in memory. Whoever has set busy may move it.
type job struct {
	// intent is as it was last stored. Unsaved, if set, holds what the platform has
	// answered since, which the store has yet to take.
	intent     Intent
	unsaved    *Intent
	durability Durability
	// draft is the text that its preview has yet to show.
	draft  Payload
	busy   bool
	queued bool
	// ready says that the job is in its account's readyJobs, at position.
	ready    bool
	position int
}

// laneKey is a target. Order holds within one, and nowhere else.
type laneKey struct{ account, chat, thread string }

// lane holds the open jobs of a target, and the Send calls that wait for them.
// Both are oldest first, and only the first of each is ever active.
type lane struct {
	key     laneKey
	jobs    []*job
	callers []*caller
}

func (e *Engine) laneOf(intent Intent) *lane {
	key := laneKey{intent.AccountID, intent.Message.Target.ID, intent.Message.ThreadID()}
	if e.lanes[key] == nil {
		e.lanes[key] = &lane{key: key}
	}
	return e.lanes[key]
}

// place files a job under its intent's new state.
func (e *Engine) place(j *job, intent Intent) {
	j.intent, j.unsaved = intent, nil
	e.jobs[intent.ID] = j
	if intent.Finished() {
		delete(e.jobs, intent.ID)
	}
	if delete(e.notices, j); intent.Message.Origin.IsNotice() && intent.Open() && intent.Receipt == nil {
		e.notices[j] = true
	}
	if intent.Live.Stage != StageWriting || intent.Live.Halted {
		j.draft = Payload{}
	}
	if f := intent.Failure; f != nil && f.Kind == KindRateLimit && f.RetryScope != ScopeTarget {
		a := e.account(intent.AccountID)
		a.pausedUntil = max(a.pausedUntil, intent.NextAttemptAt)
	}
	e.queue(j)
}

// queue keeps a job in its lane for just as long as it has work to do. So a preview holds
// back other messages only while it has text to show.
func (e *Engine) queue(j *job) {
	l, works := e.laneOf(j.intent), j.intent.Open() || j.draft.Text != "" || j.unsaved != nil || j.busy && j.intent.Live.Stage == StageWriting
	if j.ready {
		// Its time may have changed.
		heap.Remove(&e.account(l.key.account).ready, j.position)
	}
	switch {
	case works && !j.queued:
		if j.intent.Live.Stage == StageWriting && !j.busy {
			e.lastSequence++
			j.intent.Sequence = e.lastSequence
		}
		l.jobs = append(l.jobs, j)
	case works || !j.queued:
	case l.jobs[0] == j:
		l.jobs[0], l.jobs = nil, l.jobs[1:]
	default:
		l.jobs = slices.DeleteFunc(l.jobs, func(other *job) bool { return other == j })
	}
	j.queued = works
	e.offer(l)
}

// offer makes the head of a lane ready, and wakes whoever may take it.
func (e *Engine) offer(l *lane) {
	if len(l.jobs) > 0 && !l.jobs[0].busy && !l.jobs[0].ready {
		heap.Push(&e.account(l.key.account).ready, l.jobs[0])
	}
	if len(l.callers) > 0 {
		l.callers[0].wake()
	} else if len(l.jobs) == 0 {
		delete(e.lanes, l.key)
	}
	e.changed.wake()
}

// never is the due time of work that no passing of time makes due.
const never Millis = math.MaxInt64

func (e *Engine) dueAt(j *job) Millis {
	a := e.account(j.intent.AccountID)
	if !j.ready || a.adapter == nil {
		return never
	}
	return max(j.intent.NextAttemptAt, a.pausedUntil)
}

// claim takes a lease on a job if it is due. If not, it says when to look again.
func (e *Engine) claim(j *job) (claimed *lease, due Millis) {
	if due := e.dueAt(j); due > e.now() {
		return nil, due
	}
	a := e.account(j.intent.AccountID)
	heap.Remove(&a.ready, j.position)
	j.busy = true
	e.leases++
	claimed = &lease{engine: e, job: j, intent: j.intent, attachment: a.attachment}
	if j.intent.Live.Opening == nil && j.unsaved == nil {
		claimed.draft, j.draft = j.draft, Payload{}
	}
	return claimed, 0
}

// claimAny takes the job that is due first or, if none is, an event for the handler.
func (e *Engine) claimAny() (claimed task, due Millis) {
	t, due := e.claimFirst()
	if t != nil {
		return t, 0
	} else if d := e.claimDispatch(); d != nil {
		return d, 0
	}
	return nil, due
}

// claimFirst costs a paused account one comparison, however many of its targets wait.
func (e *Engine) claimFirst() (claimed *lease, due Millis) {
	var first *job
	for _, a := range e.accounts {
		if len(a.ready) == 0 {
			continue
		}
		if j := a.ready[0]; first == nil || cmp.Or(cmp.Compare(e.dueAt(j), e.dueAt(first)), bySequence(j, first)) < 0 {
			first = j
		}
	}
	if first == nil {
		return nil, never
	}
	return e.claim(first)
}

func bySequence(a, b *job) int { return cmp.Compare(a.intent.Sequence, b.intent.Sequence) }

// readyJobs is a heap of the lane heads that no one is moving, soonest first.
type readyJobs []*job

func (r readyJobs) Len() int { return len(r) }

func (r readyJobs) Less(a, b int) bool {
	return cmp.Or(cmp.Compare(r[a].intent.NextAttemptAt, r[b].intent.NextAttemptAt), bySequence(r[a], r[b])) < 0
}

func (r readyJobs) Swap(a, b int) {
	r[a], r[b] = r[b], r[a]
	r[a].position, r[b].position = a, b
}

func (r *readyJobs) Push(pushed any) {
	j := pushed.(*job)
	j.ready, j.position = true, len(*r)
	*r = append(*r, j)
}

func (r *readyJobs) Pop() any {
	last := len(*r) - 1
	j := (*r)[last]
	j.ready, (*r)[last], *r = false, nil, (*r)[:last]
	return j
}
