package lifecycle

import (
	"container/heap"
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

func laneKeyOf(m Message) laneKey { return laneKey{m.AccountID, m.Target.ID, m.ThreadID()} }

// lane holds the open jobs of a target, and the Send calls that wait for them.
// Both are oldest first, and only the first of each is ever active.
type lane struct {
	key     laneKey
	jobs    []*job
	callers []*caller
}

func (e *Engine) laneOf(intent Intent) *lane {
	key := laneKeyOf(intent.Message)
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
	if !j.intent.Open() && j.draft.Text == "" && j.unsaved == nil && (!j.busy || j.intent.Live.Stage != StageWriting) {
		e.dequeue(j)
		return
	}
	l := e.laneOf(j.intent)
	// Its time may have changed.
	e.withdraw(j)
	if !j.queued {
		if j.intent.Live.Stage == StageWriting && !j.busy {
			e.lastSequence++
			j.intent.Sequence = e.lastSequence
		}
		l.jobs, j.queued = append(l.jobs, j), true
	}
	e.offer(l)
}

func (e *Engine) dequeue(j *job) {
	l := e.laneOf(j.intent)
	e.withdraw(j)
	switch {
	case !j.queued:
	case l.jobs[0] == j:
		l.jobs[0], l.jobs = nil, l.jobs[1:]
	default:
		l.jobs = slices.DeleteFunc(l.jobs, func(other *job) bool { return other == j })
	}
	j.queued = false
	e.offer(l)
}

func (e *Engine) withdraw(j *job) {
	if j.ready {
		heap.Remove(&e.account(j.intent.AccountID).ready, j.position)
	}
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
