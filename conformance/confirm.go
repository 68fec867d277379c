package conformance

import (
	"slices"

	"github.com/conform/conform/conformance/rules"
)

// manyRefuted is how many cases must wait on a refuted cause before the adapter is
// taken to mix up its accounts.
const manyRefuted = 10

// cause is a kind of failure. An inconclusive case has one with no rule.
type cause struct {
	rule *rules.Rule
	text string
}

func causeOf(v rules.Violation) cause { return cause{v.Rule, v.Cause} }

func (r *result) causes() (causes []cause) {
	if r.Inconclusive != "" {
		return []cause{{text: r.Inconclusive}}
	}
	for _, v := range r.Violations {
		causes = append(causes, causeOf(v))
	}
	return append(causes, r.roles...)
}

// confirmed reports whether neither other cases nor a slow moment can be behind
// the result.
func (r *result) confirmed() bool {
	return r.alone && (r.runs > 1 || !r.stalled && r.Inconclusive == "")
}

// confirm starts the runs that it takes to trust each cause, and reports whether
// there are any. State shared between accounts can cause a failure, so the simplest
// case of each cause is run alone. If that does not show it, the others are all run
// again. No case is running.
func (s *survey) confirm() bool {
	for _, trial := range s.trials {
		if !slices.Contains(trial.result.causes(), trial.cause) {
			s.refuted[trial.cause] = true
		}
	}
	s.trials = nil

	var alone, doubted []*result
	met := map[cause]bool{}
	for _, r := range s.results {
		if r.stalled && r.confirmed() {
			// Any hang will do to show the others, and each takes long to confirm.
			for _, c := range r.causes() {
				met[c] = true
			}
		}
	}
	for _, r := range s.simplestFirst() {
		trials, causes := len(s.trials), r.causes()
		for _, c := range causes {
			if !met[c] && !s.refuted[c] && !r.confirmed() {
				s.trials = append(s.trials, trial{r, c})
			}
			met[c] = true
		}
		if len(s.trials) > trials {
			alone = append(alone, r)
		} else if !r.confirmed() && slices.ContainsFunc(causes, func(c cause) bool { return s.refuted[c] }) {
			doubted = append(doubted, r)
		}
	}

	// Many cases are first run together again, in case the machine was only busy, and then one at
	// a time. Both are far quicker than one process a case, and usually enough.
	together := s.reruns < 2 && len(doubted) >= manyRefuted
	if together {
		if s.reruns++; s.reruns == 2 {
			s.runner.OneAtATime()
		}
	}
	for _, r := range alone {
		s.start(r, true)
	}
	for _, r := range doubted {
		s.start(r, !together || r.alone)
	}
	return len(alone)+len(doubted) > 0
}

// trial is a case that is run alone, to see whether it shows a cause again.
type trial struct {
	result *result
	cause  cause
}
