package scenarios

import (
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// sweptUnits bounds a default crash sweep, for an adapter that makes very many
// units or requests of one message: those past it in the middle are passed over.
const sweptUnits = 6

// request is the point of a request, with what the ledger says of it.
type request struct {
	crashsim.Passage
	record *fake.Request
}

// requestsIn lists the requests among the passages that the platform accepted.
func requestsIn(h *crashsim.History, passages []crashsim.Passage) (accepted []request) {
	for _, passage := range passages {
		i, found := slices.BinarySearchFunc(h.Ledger.Requests, passage.Seq, func(r fake.Request, seq int) int { return r.Seq - seq })
		if found && h.Ledger.Requests[i].Acknowledged() {
			accepted = append(accepted, request{passage, &h.Ledger.Requests[i]})
		}
	}
	return accepted
}

func only(requests []request, keep func(request) bool) []request {
	return slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return !keep(r) })
}

func isPost(r request) bool { return r.Request == fake.Post }

// spread picks the first, a middle and the last.
func spread(requests []request) []request {
	if n := len(requests); n > 3 {
		return []request{requests[0], requests[n/2], requests[n-1]}
	}
	return requests
}

// afterTrouble lists the passages that follow the plan's last fault or crash.
func afterTrouble(h *crashsim.History) []crashsim.Passage {
	start := 0
	for i, passage := range h.Passed {
		troubled := slices.ContainsFunc(h.Plan.Faults, func(f crashsim.Fault) bool { return f.At == passage.Point })
		if troubled || passage.Life < len(h.Plan.Crashes) {
			start = i + 1
		}
	}
	return h.Passed[start:]
}

// sweep makes a crash before and after each point.
func (t troubles) sweep(c Case, passages []crashsim.Passage) (cases []Case) {
	lastUnit, lastNth := 0, 0
	for _, p := range passages {
		lastUnit, lastNth = max(lastUnit, p.Unit), max(lastNth, p.Nth)
	}
	for _, p := range passages {
		if !t.Thorough && (p.Unit >= sweptUnits && p.Unit < lastUnit || p.Nth > sweptUnits && p.Nth < lastNth) {
			continue
		}
		cases = append(cases, c.withCrash("crash", crashsim.Crash{At: p.Point}), c.withCrash("crash", crashsim.Crash{At: p.Point, After: true}))
	}
	return cases
}

// ownWait is how long the adapter held back after the plan's rate limit, on the real clock. Kept
// says that this was the whole limit, so that it could not be given a long one.
func ownWait(h *crashsim.History) (wait time.Duration, kept bool) {
	limit := h.Plan.Faults[0]
	i := slices.IndexFunc(h.Passed, func(p crashsim.Passage) bool { return p.Point == limit.At })
	if i < 0 {
		return 0, true
	}
	resumed := h.Ended
	if next := slices.IndexFunc(h.Passed[i+1:], func(p crashsim.Passage) bool { return p.Request == fake.Post }); next >= 0 {
		resumed = h.Passed[i+1+next].At
	}
	wait = resumed.Sub(h.Passed[i].At)
	return wait, wait > limit.Wait-100*time.Millisecond
}
