package conformance

import (
	"sync/atomic"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/scenarios"
)

// How many random plans a run adds, unless it is told.
const (
	DefaultSchedules  = 200
	ThoroughSchedules = 5000
)

const (
	// listedSchedules is how many are in a report whatever comes of them, and failedSchedules
	// how many more may go wrong before the rest are given up. Both keep memory flat, however
	// many there are.
	listedSchedules = 1000
	failedSchedules = 1000
)

// unlisted counts the random cases that passed, and are not kept.
type unlisted struct{ cases, crashes, failed int }

func (o Options) schedules() int {
	switch {
	case o.Schedules != 0:
		return max(o.Schedules, 0)
	case o.Thorough:
		return ThoroughSchedules
	default:
		return DefaultSchedules
	}
}

// schedule starts the random cases. Each that ends makes room for the next.
func (s *survey) schedule(catalogue scenarios.Options, count int) {
	var schedules *scenarios.Schedules
	var drawn atomic.Int64
	wanted := func() int {
		for n := int(drawn.Add(1)); n <= count; n = int(drawn.Add(1)) {
			if s.Shard.takes(n) && s.wants(scenarios.ScheduleID(n)) {
				return n
			}
		}
		return 0
	}
	var start func(n int)
	start = func(n int) {
		r := &result{Case: schedules.Case(n)}
		if n <= listedSchedules {
			s.list(r)
		}
		s.runner.Submit(planFor(r.Case, s.Isolate), func(h *crashsim.History) {
			// What is left of its trouble is what a second run should meet.
			r.Plan = h.Plan
			if n <= listedSchedules {
				s.take(r, h, s.judge(h))
			} else {
				s.takeUnlisted(r, h)
			}
			if next := wanted(); next > 0 && !s.hasFailedEnough() {
				start(next)
			}
		})
	}
	var first []int
	for n := wanted(); n > 0; n = wanted() {
		if first = append(first, n); len(first) == s.adapter.Room() {
			break
		}
	}
	if len(first) > 0 {
		schedules = scenarios.NewSchedules(catalogue)
	}
	for _, n := range first {
		start(n)
	}
}

func (s *survey) takeUnlisted(r *result, h *crashsim.History) {
	seen := s.judge(h)
	passed := len(seen.Violations) == 0 && seen.Inconclusive == ""
	if !passed {
		s.list(r)
		s.take(r, h, seen)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !passed {
		s.unlisted.failed++
		return
	}
	s.unlisted.cases++
	s.unlisted.crashes += len(h.Kills)
	s.noteKills(h.Kills)
	s.progress()
}

func (s *survey) hasFailedEnough() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unlisted.failed >= failedSchedules || s.hangs.known()
}
