package conformance

import (
	"slices"
	"sync"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/scenarios"
)

// survey is one run of the catalogue. Each history is judged as it comes and
// then dropped, so memory does not grow with the size of the messages.
type survey struct {
	Options
	selection
	runner *crashsim.Runner

	mu      sync.Mutex
	results []*result
	done    int
	trials  []trial
	// refuted holds the causes that showed in a shared process and not alone.
	refuted map[cause]bool
	// serial says that processes now take one case at a time.
	serial bool
	hangs  hangs
}

// result is the latest run of one case.
type result struct {
	scenarios.Case
	observation
	// runs counts the times that it ran. mishap is the last rule that it broke.
	runs   int
	mishap string
	// withheld holds the cases made from a run that went wrong, until that is confirmed.
	withheld []scenarios.Case
}

func (s *survey) run(stories []scenarios.Case) error {
	for cases := stories; len(cases) > 0; cases = s.release() {
		s.submit(cases)
		if err := s.runner.Wait(); err != nil {
			return err
		}
		for s.confirm() {
			if err := s.runner.Wait(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) submit(cases []scenarios.Case) {
	for _, c := range cases {
		if s.wants(c.Plan.ID) {
			r := &result{Case: c}
			s.mu.Lock()
			s.results = append(s.results, r)
			if c.Missing != nil {
				s.done++
			}
			s.mu.Unlock()
			if c.Missing == nil && !s.hangs.foreseen(c.Plan) {
				s.start(r, c.Plan.Alone || s.Isolate)
			}
		} else if c.Missing == nil && s.follows(c) {
			// A replay must find the points that its own, fresh process will pass.
			s.runner.Submit(planFor(c, s.replay), func(h *crashsim.History) { s.submit(c.Next(h, len(s.judge(h).Violations) == 0)) })
		}
	}
}

func planFor(c scenarios.Case, alone bool) *crashsim.Plan {
	plan := *c.Plan
	plan.Alone = alone
	return &plan
}

func (s *survey) start(r *result, alone bool) {
	s.runner.Submit(planFor(r.Case, alone), func(h *crashsim.History) { s.take(r, h) })
}

func (s *survey) take(r *result, h *crashsim.History) {
	seen := s.judge(h)
	var next []scenarios.Case
	if s.follows(r.Case) && seen.Inconclusive == "" {
		next = r.Next(h, len(seen.Violations) == 0)
	}

	s.mu.Lock()
	r.observation, r.withheld = seen, nil
	if r.runs++; r.runs == 1 {
		s.done++
	}
	if len(r.causes()) > 0 {
		r.withheld, next = next, nil
	}
	if len(seen.Violations) > 0 {
		r.mishap = seen.Violations[0].Rule.ID + ": " + seen.Violations[0].Message
	}
	if s.Progress != nil {
		s.Progress(s.done, len(s.results))
	}
	s.mu.Unlock()

	if seen.stalled {
		s.stalled(r)
	}
	s.submit(next)
}

// judge speaks of a crowd by the first of its histories that went wrong.
func (s *survey) judge(h *crashsim.History) observation {
	terms := rules.Terms{Bridged: s.Bridged}
	verdict := rules.Judge(h, terms)
	for _, other := range h.Crowd {
		if len(verdict.Violations) == 0 {
			h, verdict = other, rules.Judge(other, terms)
		}
	}
	return observe(h, verdict, s.replay)
}

// release gives the cases that were withheld. No case is running.
func (s *survey) release() (cases []scenarios.Case) {
	for _, r := range s.results {
		cases, r.withheld = append(cases, r.withheld...), nil
	}
	return cases
}

// simplestFirst lists the results in that order. No case is running.
func (s *survey) simplestFirst() []*result {
	return slices.SortedFunc(slices.Values(s.results), func(a, b *result) int { return scenarios.Simpler(a.Case, b.Case) })
}
