package conformance

import (
	"slices"
	"time"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// observation is what a report needs of one history.
type observation struct {
	rules.Verdict
	alone, stalled bool
	// collapsed says that the adapter died or ran wild, and cutOff that it was killed for that.
	collapsed, cutOff bool
	// neverHeard says that the adapter went deaf without ever passing an event on.
	neverHeard bool
	ofBot      bool
	kills      []int64
	held       time.Duration
	// exercised holds the capabilities that the history called on.
	exercised []*scenarios.Capability
	timeline  []reports.Event
	chat      []reports.ChatMessage
	log       []string
	// roles holds the causes that [survey.cast] adds.
	roles []cause
}

func observe(h *crashsim.History, verdict rules.Verdict, whole bool) observation {
	o := observation{Verdict: verdict, alone: h.Alone, kills: h.Kills, exercised: exercised(h)}
	o.stalled = h.Ending == crashsim.Stalled || h.Ending == crashsim.Deaf
	o.cutOff = h.Ending == crashsim.CutOff
	o.collapsed = o.cutOff || h.Ending == crashsim.Died || h.Ending == crashsim.Endless
	o.neverHeard = h.Ending == crashsim.Deaf && len(h.Heard)+len(h.Kills) == 0
	o.ofBot = h.Outside != nil
	for _, fault := range h.Plan.Faults {
		if fault.Kind == fake.Hang && fault.Wait > o.held {
			o.held = fault.Wait
		}
	}
	if h.Ending != crashsim.Settled || verdict.Inconclusive != "" {
		o.log = h.Log
	}
	var evidence []int
	if found := slices.Concat(verdict.Violations, verdict.Warnings); len(found) > 0 {
		evidence = found[0].Evidence
	}
	// A failure is always shown by a case that ran alone.
	if whole || h.Alone && len(verdict.Violations) > 0 {
		o.timeline, o.chat = timeline(h, evidence, whole), chatOf(h)
	}
	return o
}

func exercised(h *crashsim.History) (used []*scenarios.Capability) {
	use := func(capability *scenarios.Capability, condition bool) {
		if condition && !slices.Contains(used, capability) {
			used = append(used, capability)
		}
	}
	for _, c := range h.Calls {
		use(scenarios.Reconcile, c.Op == crashsim.OpReconcile && c.Finding != lifecycle.Unresolved)
		use(scenarios.Edit, c.Op == crashsim.OpEdit)
		use(scenarios.Delete, c.Op == crashsim.OpDelete)
		use(scenarios.NativeStream, c.Op == crashsim.OpBeginStream && c.Err == nil)
		use(scenarios.Prepared, c.Op == crashsim.OpDeliver)
		use(scenarios.Hooks, c.Op == crashsim.OpAfterCommit)
		for _, r := range c.Requests {
			use(scenarios.IdempotencyKey, r.Key != "" && c.Attempt > 1)
			use(scenarios.RetryAfter, r.Fault == fake.Throttle)
			use(scenarios.Fallback, r.Fault == fake.NativeError && r.Refusal.Form != 0)
		}
	}
	return used
}
