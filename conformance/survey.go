package conformance

import (
	"fmt"
	"slices"
	"sync"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

// survey is one run of the catalogue. Each history is judged as it comes and
// then dropped, so memory does not grow with the size of the messages.
type survey struct {
	Options
	selection
	runner runner
	// Either adapter or bot is set.
	adapter   *crashsim.Runner
	bot       *botSurvey
	described lifecycle.Description
	// allowed is nil if there is no baseline.
	allowed *allowance

	mu       sync.Mutex
	results  []*result
	done     int
	unlisted unlisted
	kills    map[int64]bool
	trials   []trial
	// misses counts the cases that showed a cause in a shared process and not alone.
	misses map[cause]int
	// reruns counts the times that doubted cases were run again in shared processes.
	reruns int
	hangs  hangs
}

// runner runs plans on an adapter, or on a whole bot.
type runner interface {
	Profile() *fake.Profile
	Submit(plan *crashsim.Plan, done func(*crashsim.History))
	Wait() error
	OneAtATime()
	Close()
}

func newSurvey(options Options, selected selection, on runner) *survey {
	return &survey{Options: options, selection: selected, runner: on, misses: map[cause]int{}, kills: map[int64]bool{}}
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
	// saved is the path of its plan's file, if it has one.
	saved    string
	unshrunk *record
}

func (s *survey) run(catalogue scenarios.Options, cases []scenarios.Case) error {
	for first := true; first || len(cases) > 0; first, cases = false, s.release() {
		if s.submit(cases); first {
			s.schedule(catalogue, s.selection.schedules)
		}
		if err := s.runner.Wait(); err != nil {
			return err
		}
		for s.confirm() {
			if err := s.runner.Wait(); err != nil {
				return err
			}
		}
	}
	if s.replay {
		return nil
	}
	return s.shrink()
}

func (s *survey) stories(catalogue scenarios.Options) ([]scenarios.Case, error) {
	if s.saved == nil && s.Stories != nil {
		return s.Shard.share(s.Stories(catalogue)), nil
	} else if s.saved == nil {
		return s.Shard.share(scenarios.Stories(catalogue)), nil
	}
	if s.saved.Platform != catalogue.Profile.Name {
		return nil, fmt.Errorf("the plan is for %q, and the adapter for %s", s.saved.Platform, catalogue.Profile.Name)
	}
	if err := s.saved.Plan.Check(catalogue.Profile); err != nil {
		return nil, fmt.Errorf("the plan cannot be run: %w", err)
	}
	return []scenarios.Case{scenarios.Saved(s.saved.Plan, catalogue)}, nil
}

func (s *survey) list(r *result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.results = append(s.results, r)
}

// progress runs with the survey locked.
func (s *survey) progress() {
	if s.Progress != nil {
		s.Progress(s.done+s.unlisted.cases, len(s.results)+s.unlisted.cases)
	}
}

func (s *survey) noteKills(kills []int64) {
	for _, kill := range kills {
		s.kills[kill] = true
	}
}

func (s *survey) submit(cases []scenarios.Case) {
	for _, c := range cases {
		if s.wants(c.Plan.ID) {
			r := &result{Case: c}
			if s.list(r); c.Missing == nil && !s.hangs.foreseen(c.Plan) {
				s.start(r, c.Plan.Alone || s.Isolate)
				continue
			}
			s.mu.Lock()
			s.done++
			s.mu.Unlock()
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
	s.runner.Submit(planFor(r.Case, alone), func(h *crashsim.History) { s.take(r, h, s.judge(h)) })
}

func (s *survey) take(r *result, h *crashsim.History, seen observation) {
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
	s.progress()
	s.mu.Unlock()

	if s.adapter != nil {
		s.noteEnding(r)
	}
	s.submit(next)
}

// judge speaks of a crowd by the first of its histories that broke a rule, or else by one
// that shows something.
func (s *survey) judge(h *crashsim.History) observation {
	terms := rules.Terms{Bridged: s.Bridged, NotDriven: s.notDriven()}
	verdict := rules.Judge(h, terms)
	for _, other := range h.Crowd {
		// A copy's fault may not fire, since an adapter may keep an upload for all of its accounts.
		if copied := rules.Judge(other, terms); len(verdict.Violations) == 0 && (len(copied.Violations) > 0 || verdict.Inconclusive != "") {
			h, verdict = other, copied
		}
	}
	seen := observe(h, verdict, s.replay)
	s.cast(&seen, h)
	return seen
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
