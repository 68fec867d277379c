package parity

import (
	"cmp"
	"slices"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/scenarios"
)

// pair is one case in twin worlds. The left is how things are, and the right what they would become.
type pair struct {
	id string
	// family begins the id, and says which paths the pair takes.
	family      string
	left, right *half
	parent      *pair
	// missing, if set, is a capability without which the pair is skipped.
	missing *scenarios.Capability
	// confirmed says that the pair has run again, in processes of its own.
	confirmed bool
	judgement
}

// half is one side of a pair.
type half struct {
	scenarios.Case
	by *contender
	// borrowed marks one that is its parent's, and is only there to be shown.
	borrowed bool
	// latest is its last run, and earlier the one before.
	latest, earlier *sketch
	next            []scenarios.Case
}

// kind is what a pair is for.
type kind int

const (
	plainSend kind = iota
	refusedSend
	secondSend
	hearing
	crashedDispatcher
	crashedFallback
)

func (p *pair) kind() kind {
	switch plan := p.right.Plan; {
	case plan.Listens:
		return hearing
	case len(plan.Steps) > 1:
		return secondSend
	case len(plan.Crashes) > 0 && len(plan.Faults) > 0:
		return crashedFallback
	case len(plan.Crashes) > 0:
		return crashedDispatcher
	case len(plan.Faults) > 0:
		return refusedSend
	default:
		return plainSend
	}
}

func (p *pair) halves() []*half {
	return slices.DeleteFunc([]*half{p.left, p.right}, func(h *half) bool { return h.borrowed })
}

func (p *pair) settled() bool {
	return p.left.latest.ending == crashsim.Settled && p.right.latest.ending == crashsim.Settled
}

// roots makes the pairs in which nothing goes wrong. Both sides get the same messages, which are
// made for the adapter on the right.
func (s *study) roots() (pairs []*pair) {
	add := func(family string, left, right scenarios.Case, needs ...*scenarios.Capability) {
		p := &pair{id: family + right.Plan.ID, family: family, left: &half{Case: left, by: s.left}, right: &half{Case: right, by: s.right}}
		for _, need := range slices.Concat(right.Uses, needs) {
			if p.missing == nil && (!s.left.has(need) || !s.right.has(need)) {
				p.missing = need
			}
		}
		pairs = append(pairs, p)
	}
	for _, twin := range scenarios.Twins(s.right.catalogue) {
		if s.Against == nil {
			add("parity/", twin.Directly(), twin)
		} else {
			add("durable/", twin, twin)
			add("direct/", twin.Directly(), twin.Directly(), scenarios.Direct)
		}
	}
	return pairs
}

// children makes the pairs that add one trouble. A crash at a point that only one side has is run
// by itself, beside its parent's left.
func (s *study) children(p *pair) (pairs []*pair) {
	// What is wrong with no crash would be wrong in every crash, too.
	sound := p.right.latest.sent && cmp.Or(p.finding(prepared), p.finding(fallback), p.finding(oneIntent)) == nil
	cases := p.right.next
	if s.Against == nil {
		// A dispatcher's crashes are on the direct path, and are the durable side of their pairs.
		cases = slices.Concat(cases, slices.DeleteFunc(slices.Clone(p.left.next), func(c scenarios.Case) bool { return len(c.Plan.Crashes) == 0 }))
	}
	for _, right := range cases {
		child := &pair{id: p.family + right.Plan.ID, family: p.family, parent: p, right: &half{Case: right, by: s.right}}
		twin := slices.IndexFunc(p.left.next, func(left scenarios.Case) bool { return left.Plan.ID == right.Plan.ID && left.Plan != right.Plan })
		switch crashes := len(right.Plan.Crashes) > 0; {
		case crashes && !sound || !crashes && twin < 0:
			continue
		case twin < 0:
			child.left = &half{borrowed: true, latest: p.left.latest}
		default:
			child.left = &half{Case: p.left.next[twin], by: s.left}
		}
		pairs = append(pairs, child)
	}
	return pairs
}

// bearsOn reports whether the pair could be evidence for a condition.
func (p *pair) bearsOn(c *condition) bool {
	if p.right == nil {
		return c == promises
	}
	return slices.Contains(bearsOn[p.kind()], c)
}
