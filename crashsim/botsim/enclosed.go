package botsim

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// A write that is enclosed in the answer to a push meets no trouble. No bot could learn of a
// fault there, and no kill can part it from its acknowledgement.

const outOfReach = "the write came in the response to a push"

// Encloses reports whether the bot's usual answer has a write that it encloses in the response to a push.
func (r *Runner) Encloses() bool { return r.encloses }

func (c *chat) hasEnclosed() bool {
	return slices.ContainsFunc(c.requests, func(r fake.Request) bool { return r.Enclosed && r.Effect.Writes() })
}

// isOutOfReach reports whether a trial's answer has ended with no request for its trouble to meet.
func (s *sitting) isOutOfReach(t *trial) bool {
	q := t.questions[0]
	if s.habit == nil || !t.awaitsWrite() || !q.chat.hasEnclosed() {
		return false
	}
	return s.isAnswered(q) || slices.ContainsFunc(q.chat.requests, func(r fake.Request) bool { return r.Enclosed && r.Refusal != nil })
}

func (t *trial) awaitsWrite() bool {
	isWrite := func(at crashsim.Point) bool { return at.Request != "" || at.Op == crashsim.OpFinal }
	if len(t.plan.Faults) > 0 {
		return isWrite(t.plan.Faults[0].At) && t.firedAt[0].IsZero()
	}
	return len(t.plan.Crashes) > 0 && isWrite(t.plan.Crashes[0].At) && !t.held && !t.crashed
}
