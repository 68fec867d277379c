package crashsim

import (
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Plan is one case: what is said, and what goes wrong.
type Plan struct {
	ID     string  `json:"id"`
	Steps  []Step  `json:"steps"`
	Faults []Fault `json:"faults,omitempty"`
	// Crashes happen in order, each in the life that the one before it began.
	Crashes []Crash `json:"crashes,omitempty"`
	// Tentative says that the trouble was drawn with no run to go by. Each piece fires if its
	// point comes, in any life, and the history's plan keeps only those that did.
	Tentative bool `json:"tentative,omitempty"`

	// Listens has every account take inbound events, and AllowBots is the mode for all.
	Listens   bool                `json:"listens,omitempty"`
	AllowBots lifecycle.AllowBots `json:"allowBots,omitempty"`
	// WithoutKeys hides the adapter's idempotency keys from the engine, so that
	// an unknown send is looked up.
	WithoutKeys bool `json:"withoutKeys,omitempty"`
	// KeepsFields has the ledger hold the fields of each request.
	KeepsFields bool `json:"-"`
	// Alone asks for a process that serves no other case.
	Alone bool `json:"-"`
	// Crowd is how many copies of the plan run beside it, each with accounts of its
	// own, in a process that serves nothing else. Such a plan has no crashes.
	Crowd int `json:"-"`
}

// Fault is trouble for the request, the offer or the acknowledgement at a point.
type Fault struct {
	fake.Fault
	At Point `json:"at"`
	// Lasting repeats the fault for as long as the adapter's call tries again.
	Lasting bool `json:"lasting,omitempty"`
}

const (
	// Refuse is a fault for the point of an adapter call: the platform's port is
	// closed when the call begins.
	Refuse fake.FaultKind = "refuse"
	// SlowDisk is a fault for the point of an inbound call: the engine takes the fault's
	// Wait to record the event, and goes on with others meanwhile.
	SlowDisk fake.FaultKind = "slow-disk"
	// FailingDisk is another for that point: the engine cannot record the event, and answers
	// that one call with an error.
	FailingDisk fake.FaultKind = "failing-disk"
)

// Crash ends the engine and the adapter just before a point, or just after it.
type Crash struct {
	At    Point `json:"at"`
	After bool  `json:"after,omitempty"`
	// Downtime is skipped before the restart. Chatter is how many messages the
	// human writes meanwhile, where the interrupted message was going.
	Downtime time.Duration `json:"downtime,omitempty"`
	Chatter  int           `json:"chatter,omitempty"`
	// Parrot has the human write the very text of that message, too.
	Parrot bool `json:"parrot,omitempty"`
}

// String names the crash as case ids do, such as "after-post.u0.a1".
func (c Crash) String() string {
	if c.After {
		return "after-" + c.At.String()
	}
	return "before-" + c.At.String()
}

// Accounts is how many bots the adapter runs in the plan.
func (p *Plan) Accounts() int {
	count := 1
	for _, step := range p.Steps {
		count = max(count, step.Account+1)
	}
	return count
}

func (p *Plan) restarts() bool {
	return len(p.Crashes) > 0 || slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Do == Restart })
}

// GroupEnd is the position after the last step that goes together with this one.
func (p *Plan) GroupEnd(step int) int {
	for step < len(p.Steps)-1 && p.Steps[step].WithNext {
		step++
	}
	return step + 1
}
