package conformance

import (
	"slices"
	"sync"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// hopelessAfter is how many cases may be cut off, or collapse while none has survived, before the
// rest are skipped.
const hopelessAfter = 24

// hangs keeps a run short once the adapter is known to hang, to flood, or to die in every case: the
// run has failed by then, and each further case would cost a time-out or a process.
type hangs struct {
	mu        sync.Mutex
	confirmed bool
	// trying says that a case is running alone to confirm its end. Next is the one to try after it.
	trying bool
	next   *result
	// scouted is the id of a case that runs alone while it is still silent in another process.
	scouted string
	// faults holds those after which a call has hung.
	faults []fake.Fault
	// deaf says that the adapter took no events in a case with no trouble.
	deaf bool
	// collapsed and cutOff count the cases that ended so. Survived says that one neither did nor stalled.
	collapsed, cutOff  int
	survived, hopeless bool
}

// scout runs a silent case alone at once, so that the two waits for a hang overlap. What comes of
// that counts only if the case has stalled by then.
func (s *survey) scout(plan *crashsim.Plan) {
	h := &s.hangs
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.trying || h.confirmed {
		return
	}
	h.trying, h.scouted = true, plan.ID
	alone := *plan
	alone.Alone = true
	s.runner.Submit(&alone, func(history *crashsim.History) {
		h.mu.Lock()
		stalled := h.next
		if stalled != nil && stalled.Plan.ID == h.scouted {
			h.next = nil
		} else {
			stalled = nil
		}
		h.scouted = ""
		h.mu.Unlock()
		s.endTry(stalled, history)
	})
}

// noteEnding learns from how a case ended.
func (s *survey) noteEnding(r *result) {
	h := &s.hangs
	h.mu.Lock()
	switch {
	case r.collapsed:
		h.noteCollapse(r)
	case r.stalled:
		h.noteStall(r)
	default:
		h.survived = true
	}
	hurry, withdraw := h.confirmed, r.stalled && h.confirmed || h.hopeless
	h.mu.Unlock()

	if hurry {
		s.adapter.Hurry()
	}
	if withdraw {
		s.adapter.Withdraw(h.foreseen)
	}
	s.tryNext()
}

// noteCollapse gives up only on the word of a case that ran alone, whose failure will stand.
func (h *hangs) noteCollapse(r *result) {
	if h.collapsed++; r.cutOff {
		h.cutOff++
	}
	switch {
	case h.cutOff < hopelessAfter && (h.survived || h.collapsed < hopelessAfter):
	case r.confirmed():
		h.hopeless = true
	case h.next == nil && !r.alone:
		h.next = r
	}
}

func (h *hangs) noteStall(r *result) {
	h.confirmed = h.confirmed || r.confirmed()
	h.deaf = h.deaf || r.neverHeard && r.confirmed()
	for _, fault := range r.Plan.Faults {
		if !slices.Contains(h.faults, fault.Fault) {
			h.faults = append(h.faults, fault.Fault)
		}
	}
	// A case may only have stood in line behind the one that hangs, which is likelier to have a fault.
	if h.next == nil || h.next.Plan.ID != h.scouted && (r.Plan.ID == h.scouted || len(r.Plan.Faults) > 0) {
		h.next = r
	}
}

// tryNext runs one case alone at a time, until one confirms what the others showed.
func (s *survey) tryNext() {
	h := &s.hangs
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.next; r != nil && !h.trying && !h.confirmed && !h.hopeless {
		h.trying, h.next = true, nil
		s.runner.Submit(planFor(r.Case, true), func(history *crashsim.History) { s.endTry(r, history) })
	}
}

func (s *survey) endTry(r *result, history *crashsim.History) {
	if r != nil {
		s.take(r, history, s.judge(history))
	}
	s.hangs.mu.Lock()
	s.hangs.trying = false
	s.hangs.mu.Unlock()
	s.tryNext()
}

// known reports whether cases are being skipped.
func (h *hangs) known() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.confirmed || h.hopeless
}

// foreseen reports whether a plan is to be skipped. After a hang, that is one which is random, has a
// fault that the adapter hung on, or needs it to take events when it is known not to.
func (h *hangs) foreseen(plan *crashsim.Plan) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	hangsOn := func(f crashsim.Fault) bool { return slices.Contains(h.faults, f.Fault) }
	return h.hopeless || h.confirmed && (plan.Tentative || h.deaf && plan.Listens || slices.ContainsFunc(plan.Faults, hangsOn))
}
