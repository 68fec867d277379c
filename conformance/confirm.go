package conformance

import (
	"slices"

	"github.com/conform/conform/conformance/rules"
)

const (
	// triesAlone is how many cases must fail to show a cause alone before it is refuted.
	triesAlone = 3
	// manyRefuted is how many cases must wait on a refuted cause before the adapter is
	// taken to mix up its accounts.
	manyRefuted = 10
)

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
	return r.alone && (r.runs > 1 || !r.ofBot && !r.stalled && r.Inconclusive == "")
}

// confirm starts the runs that it takes to trust each cause, and reports whether there are
// any. State shared between accounts can cause a failure, so the simplest case of each cause is
// run alone, and if need be the next few. If none of them shows it, the others are all run
// again. No case is running.
func (s *survey) confirm() bool {
	for _, trial := range s.trials {
		if !slices.Contains(trial.result.causes(), trial.cause) {
			s.misses[trial.cause]++
		}
	}
	s.trials = nil

	var alone, doubted, hasty []*result
	shown, wanted := s.shownAlone()
	refuted := func(c cause) bool { return s.misses[c] >= triesAlone && !shown[c] }
	for _, r := range s.simplestFirst() {
		trials, causes := len(s.trials), r.causes()
		for _, c := range causes {
			if wanted[c]--; wanted[c] >= 0 && !r.confirmed() {
				s.trials = append(s.trials, trial{r, c})
			}
		}
		switch {
		case len(s.trials) > trials:
			alone = append(alone, r)
		case !r.confirmed() && slices.ContainsFunc(causes, refuted):
			doubted = append(doubted, r)
		case r.Hasty:
			hasty = append(hasty, r)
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
	for _, r := range hasty {
		s.start(r, r.alone)
	}
	return len(alone)+len(doubted)+len(hasty) > 0
}

// shownAlone gives the causes that a confirmed case has shown, and for each cause how many of
// its simplest cases should have run alone after this round.
func (s *survey) shownAlone() (shown map[cause]bool, wanted map[cause]int) {
	shown, wanted = map[cause]bool{}, map[cause]int{}
	hung := map[cause]bool{}
	for _, r := range s.results {
		for _, c := range r.causes() {
			shown[c], hung[c] = shown[c] || r.confirmed(), hung[c] || r.stalled && r.confirmed()
		}
	}
	for c := range shown {
		switch misses := s.misses[c]; {
		case hung[c]:
			// Any hang will do to show the others, and each takes long to confirm.
		case misses == 0:
			wanted[c] = 1
		case !shown[c]:
			wanted[c] = triesAlone - misses
		}
	}
	return shown, wanted
}

// trial is a case that is run alone, to see whether it shows a cause again.
type trial struct {
	result *result
	cause  cause
}
