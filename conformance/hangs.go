package conformance

import (
	"slices"
	"sync"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// hangs keeps a run short once the adapter is known to hang: the run has failed by
// then, and each further hang would cost a time-out and a process.
type hangs struct {
	mu              sync.Mutex
	seen, confirmed bool
	// faults holds those after which a call has hung.
	faults []fake.Fault
	// deaf says that the adapter took no events in a case with no trouble.
	deaf bool
}

// stalled deals with a case that the watchdog gave up on.
func (s *survey) stalled(r *result) {
	h := &s.hangs
	h.mu.Lock()
	first := !h.seen
	h.seen, h.confirmed = true, h.confirmed || r.confirmed()
	h.deaf = h.deaf || r.neverHeard && r.confirmed()
	confirmed := h.confirmed
	for _, fault := range r.Plan.Faults {
		if !slices.Contains(h.faults, fault.Fault) {
			h.faults = append(h.faults, fault.Fault)
		}
	}
	h.mu.Unlock()

	if first {
		s.start(r, true)
	} else if confirmed {
		s.runner.Hurry()
		s.runner.Withdraw(h.foreseen)
	}
}

func (h *hangs) known() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.confirmed
}

// foreseen reports whether a plan has a fault that the adapter is known to hang on, or needs
// it to take events when it is known not to.
func (h *hangs) foreseen(plan *crashsim.Plan) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.confirmed && h.deaf && plan.Listens || h.confirmed && slices.ContainsFunc(plan.Faults, func(f crashsim.Fault) bool { return slices.Contains(h.faults, f.Fault) })
}
