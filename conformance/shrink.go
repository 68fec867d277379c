package conformance

import (
	"slices"
	"sync"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/reports"
)

// mostShrunk bounds the random failures that one run shrinks, each of a cause of its own.
const mostShrunk = 5

// shrinkChoice picks the first random failure, and any whose cause the catalogue did not show.
// It is given every failure, simplest first.
type shrinkChoice struct {
	shown []breach
	taken int
}

func (c *shrinkChoice) takes(first reports.Violation, random bool) bool {
	isNew := !slices.Contains(c.shown, breachOf(first))
	if isNew {
		c.shown = append(c.shown, breachOf(first))
	}
	takes := random && c.taken < mostShrunk && (c.taken == 0 || isNew)
	if takes {
		c.taken++
	}
	return takes
}

// shrink makes some random failures as small as they go, and saves their plans. No case is running.
func (s *survey) shrink() error {
	var choice shrinkChoice
	for _, r := range s.simplestFirst() {
		if len(r.Violations) == 0 || !choice.takes(describe(r.Violations[0]), r.Plan.Tentative) {
			continue
		}
		r.unshrunk = s.record(r)
		if err := s.shrinkTo(r, causeOf(r.Violations[0])); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) shrinkTo(r *result, c cause) error {
	plan := r.Plan
	// Each run of a case that hangs would cost a time-out, and any plan shows an adapter that always dies.
	for simpler := !r.stalled && !s.hangs.hopeless; simpler; {
		candidates := plan.Simpler(s.runner.Profile())
		seen, err := s.try(candidates, false)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(seen, func(o observation) bool { return o.leadsWith(c) })
		if simpler = i >= 0; simpler {
			plan = candidates[i]
		}
	}
	if plan != r.Plan {
		seen, err := s.try([]*crashsim.Plan{plan}, true)
		if err != nil {
			return err
		}
		if seen[0].leadsWith(c) {
			r.Plan, r.observation = plan, seen[0]
		}
	}
	if s.SavePlan == nil {
		return nil
	}
	file, err := crashsim.EncodePlan(r.Plan, s.runner.Profile().Name)
	if err == nil {
		r.saved = s.SavePlan(r.Plan.ID, file)
	}
	return err
}

func (o observation) leadsWith(c cause) bool {
	return len(o.Violations) > 0 && causeOf(o.Violations[0]) == c
}

// try runs plans side by side, outside the report.
func (s *survey) try(plans []*crashsim.Plan, alone bool) ([]observation, error) {
	var mu sync.Mutex
	seen := make([]observation, len(plans))
	for i, plan := range plans {
		run := *plan
		run.Alone = alone || s.Isolate
		s.runner.Submit(&run, func(h *crashsim.History) {
			mu.Lock()
			defer mu.Unlock()
			seen[i] = s.judge(h)
		})
	}
	err := s.runner.Wait()
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(seen), err
}
