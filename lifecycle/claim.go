package lifecycle

import (
	"cmp"
	"math"
)

// Everything in this file runs with the engine locked.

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
	e.withdraw(j)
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
