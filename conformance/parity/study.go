package parity

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/conform/conform/crashsim"
)

// study is one comparison.
type study struct {
	Options
	left, right *contender
	// pairs holds those that are reported, the simplest first.
	pairs []*pair
	// abandoned says that not even the first pair came to an end, so no other was run.
	abandoned bool

	noise noise
	// tried holds the causes that a pair was run alone for, and unsteady those that proved to
	// differ from run to run on both sides.
	tried, unsteady map[cause]bool

	mu          sync.Mutex
	done, found int
}

// runWaves runs each generation of pairs before the next. The first pair goes ahead, since an
// adapter that hangs in it would cost a time-out in every other.
func (s *study) runWaves() error {
	roots := s.roots()
	first, err := s.runWave(roots[:1])
	if s.abandoned = len(s.pairs) > 0 && err == nil && !s.pairs[0].settled(); s.abandoned || err != nil {
		return err
	}
	wave, err := s.runWave(roots[1:])
	for wave = append(first, wave...); err == nil && len(wave) > 0; {
		wave, err = s.runWave(wave)
	}
	return err
}

// runWave gives the pairs that are made from these.
func (s *study) runWave(wave []*pair) (next []*pair, err error) {
	var running []*pair
	for _, p := range wave {
		if s.wants(p.id) {
			s.pairs = append(s.pairs, p)
		}
		if p.missing == nil && (s.wants(p.id) || s.leadsOn(p)) {
			running = append(running, p)
		}
	}
	if err := s.run(running, s.Isolate || s.Case != ""); err != nil {
		return nil, err
	}
	if err := s.confirm(); err != nil {
		return nil, err
	}
	for _, p := range running {
		next = append(next, s.children(p)...)
	}
	return next, nil
}

func (s *study) wants(id string) bool {
	if s.Case != "" {
		return id == s.Case
	}
	return s.Focus == nil || s.Focus.MatchString(id)
}

// leadsOn reports whether a pair that is wanted could be made from this one.
func (s *study) leadsOn(p *pair) bool {
	if s.Case == "" {
		return p.right.MayLeadTo(p.family, s.Focus)
	}
	rest, inFamily := strings.CutPrefix(s.Case, p.family)
	return inFamily && p.right.LeadsTo(rest)
}

func (s *study) run(pairs []*pair, alone bool) error {
	for _, p := range pairs {
		for _, h := range p.halves() {
			plan := *h.Plan
			plan.Alone = alone
			s.progress(0, 1)
			h.by.runner.Submit(&plan, func(history *crashsim.History) {
				h.earlier, h.latest = h.latest, sketchOf(history, h.by.terms)
				h.next = h.Next(history, true)
				s.progress(1, 0)
			})
		}
	}
	return cmp.Or(s.left.runner.Wait(), s.right.runner.Wait())
}

func (s *study) progress(done, found int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.done, s.found = s.done+done, s.found+found; s.Progress != nil && done > 0 {
		s.Progress(s.done, s.found)
	}
}

// confirm judges the pairs, and runs the simplest of each cause again in processes of its own.
// If that does not show the cause, it runs all the others so. A second run also tells which
// values change by themselves.
func (s *study) confirm() error {
	for {
		var again []*pair
		causes, pairsOf := s.judgeAll()
		for _, c := range causes {
			pairs := pairsOf[c]
			if slices.ContainsFunc(pairs, func(p *pair) bool { return p.confirmed }) {
				continue
			}
			if !s.tried[c] {
				pairs, s.tried[c] = pairs[:1], true
			}
			for _, p := range pairs {
				if !slices.Contains(again, p) {
					again = append(again, p)
				}
			}
		}
		if len(again) == 0 {
			return nil
		}
		if err := s.run(again, true); err != nil {
			return err
		}
		for _, p := range again {
			p.confirmed = true
			s.learn(p)
		}
	}
}

// judgeAll gives the causes in the order in which they first show, and the pairs that show each.
func (s *study) judgeAll() (causes []cause, pairsOf map[cause][]*pair) {
	pairsOf = map[cause][]*pair{}
	for _, p := range s.pairs {
		if p.missing != nil {
			continue
		}
		p.judgement = s.judge(p)
		for _, c := range p.causes() {
			if pairsOf[c] == nil {
				causes = append(causes, c)
			}
			pairsOf[c] = append(pairsOf[c], p)
		}
	}
	return causes, pairsOf
}

// learn reads two runs of a pair for what differs between them, and so is no side's doing.
func (s *study) learn(p *pair) {
	wavering := 0
	for _, h := range p.halves() {
		s.noise.learn(h.earlier.requests, h.latest.requests)
		if contrast(h.earlier.chat, h.latest.chat, differs) != nil {
			wavering++
		}
	}
	if f := s.judge(p).finding(rendering); f != nil && wavering == 2 {
		s.unsteady[f.cause] = true
	}
}
