package scenarios

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
)

// Case is a plan, with its place in the catalogue.
type Case struct {
	Plan *crashsim.Plan
	// Uses lists the capabilities that its shape and route call on.
	Uses []*Capability
	// Missing, if set, is one of those that the adapter does not declare. The case
	// is then skipped.
	Missing *Capability

	path Position
	next func(Case, *crashsim.History) []Case
}

const clean = "/clean"

// Leads reports whether further cases are made from this one's history.
func (c Case) Leads() bool { return c.next != nil }

// LeadsTo reports whether a case with that id could be among them, or theirs.
func (c Case) LeadsTo(id string) bool { return c.Leads() && strings.HasPrefix(id, c.stem()) }

// MayLeadTo reports whether their ids, each put after prefix, could match a pattern. They cannot
// if the matcher gives up before it has read all that they begin with. A nil pattern matches all.
func (c Case) MayLeadTo(prefix string, pattern *regexp.Regexp) bool {
	stem := strings.NewReader(prefix + c.stem())
	return c.Leads() && (pattern == nil || pattern.MatchReader(stem) || stem.Len() == 0)
}

// Saved makes a case of a plan from a file. It is skipped if the adapter lacks a capability
// without which the plan cannot even be begun.
func Saved(plan *crashsim.Plan, options Options) Case {
	saved := Case{Plan: plan}
	if plan.Listens && !options.drives(Receive) {
		saved.Missing = Receive
	}
	if slices.ContainsFunc(plan.Steps, func(s crashsim.Step) bool { return s.Do == crashsim.Deliver }) && !options.drives(Direct) {
		saved.Missing = Direct
	}
	return saved
}

// Next makes the cases that add one more trouble to this one, at the points that
// its history shows. Sound says that this one broke no rule.
func (c Case) Next(history *crashsim.History, sound bool) []Case {
	if c.next == nil || history.Ending != crashsim.Settled {
		return nil
	}
	cases := c.next(c, history)
	for i := range cases {
		cases[i].path = append(slices.Clone(c.path), i)
	}
	return slices.DeleteFunc(cases, func(next Case) bool {
		impossible := slices.ContainsFunc(next.Plan.Faults, func(f crashsim.Fault) bool { return !history.Profile.CanMeet(f.Kind) })
		// What a crowd breaks is put down to the crowd, so it needs a sound case to start from.
		return impossible || next.Plan.Crowd > 0 && !sound
	})
}

// Position is that of a case's story in the catalogue, and of each trouble added to that.
type Position []int

// Position orders the case among others, also once its plan is gone.
func (c Case) Position() Position { return c.path }

// InOrder compares positions as the catalogue lists them.
func (p Position) InOrder(other Position) int { return slices.Compare(p, other) }

// Simpler puts the one with less trouble first, and then the smaller.
func (p Position) Simpler(other Position) int { return cmp.Or(len(p)-len(other), p.InOrder(other)) }

// InOrder compares cases by [Position.InOrder].
func InOrder(a, b Case) int { return a.path.InOrder(b.path) }

// Simpler compares cases by [Position.Simpler].
func Simpler(a, b Case) int { return a.path.Simpler(b.path) }

// stem is what the ids of the next cases begin with.
func (c Case) stem() string {
	if story, isClean := strings.CutSuffix(c.Plan.ID, clean); isClean {
		return story + "/"
	}
	return c.Plan.ID + "+"
}

// with copies the case under a longer id, for a trouble to be added.
func (c Case) with(trouble string) Case {
	plan := *c.Plan
	plan.ID, plan.Alone = c.stem()+trouble, false
	plan.Faults, plan.Crashes = slices.Clip(plan.Faults), slices.Clip(plan.Crashes)
	return Case{Plan: &plan, Uses: c.Uses}
}

func (c Case) withFault(f fault, at crashsim.Point) Case {
	next := c.with(f.name + "@" + at.String())
	next.Plan.Faults = append(next.Plan.Faults, crashsim.Fault{Fault: f.Fault, At: at, Lasting: f.lasting})
	return next
}

func (c Case) withCrash(name string, crash crashsim.Crash) Case {
	next := c.with(name + "-" + crash.String())
	next.Plan.Crashes = append(next.Plan.Crashes, crash)
	return next
}
