package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

var reconcileTruthful = &Rule{
	ID:      "reconcile.truthful",
	Promise: "a look-up agrees with the platform, and is definite wherever it can be",
	Symptom: "After a crash, a message shows twice or never.",
	Cause:   "The look-up matches on text, reads one page, misses threads, or takes its own failure for absence.",
	Fix:     "Match on the send's own key, read every page and the thread, and answer unresolved when the look-up cannot tell.",
	check: func(q *inquiry) {
		lookUps := q.answered(crashsim.OpReconcile)
		for i, c := range lookUps {
			s := q.sendAt(c.Step)
			there := filter(slices.Concat(s.posts, s.previews), func(p *post) bool { return p.call != nil && p.call.Place == c.Place && p.request.Seq < c.End.Seq })
			unreported := filter(there, func(p *post) bool { return !p.amongParts(slices.Concat(c.Landed, c.Parts)) })
			evidence := append(seqsOf(there), c.End.Seq)
			switch {
			case c.Finding == lifecycle.FoundNothing && len(unreported) > 0:
				q.because(causeOfMiss(c, s), evidence...).report("reconcile said not_sent while %s was in the chat.", unreported[0])
			case c.Finding == lifecycle.FoundPartial && len(unreported) > 0:
				q.because("a partial finding leaves out a part that landed", evidence...).report("reconcile said partial without %s, which was in the chat.", unreported[0])
			case c.Finding == lifecycle.FoundSent && len(there) == 0:
				q.because("the look-up takes another message, or none, for this one", evidence...).report("reconcile said sent, and the unit had not landed.")
			case c.Finding == lifecycle.FoundSent && s.brokeOff(c):
				q.because("the look-up takes the first part of a unit for all of it", evidence...).report("reconcile said sent, and only part of the unit had landed.")
			case s.Intent.Parked && c.Preview == 0 && (i == len(lookUps)-1 || lookUps[i+1].Step != c.Step):
				q.checkUnresolved(s, c, there)
			}
		}
	},
}

func causeOfMiss(c *crashsim.Call, s *send) string {
	switch {
	case len(c.Requests) == 0:
		return "reconcile answers without asking the platform"
	case slices.ContainsFunc(c.Requests, func(r *fake.Request) bool { return r.Fault != "" }):
		return "a look-up that fails is reported as not_sent"
	case s.Backlog > 0:
		return "the look-up stops before the last page"
	case s.Route.InThread || s.Route.Reply != crashsim.NoReply:
		return "the look-up does not find a message in a thread or a reply"
	default:
		return "the look-up does not find the message"
	}
}

// brokeOff reports whether the last post for the unit, before a look-up, was not applied.
func (s *send) brokeOff(lookUp *crashsim.Call) (broke bool) {
	for _, c := range s.allCalls {
		for _, r := range c.Requests {
			if c.Place == lookUp.Place && r.Effect == fake.Post && r.Seq < lookUp.End.Seq {
				broke = !r.Applied && !r.Repeat
			}
		}
	}
	return broke
}

// checkUnresolved judges the last look-up of a parked send. Failing to prove absence,
// or to read far back, is honest: it warns, and lowers the guarantee.
func (q *inquiry) checkUnresolved(s *send, c *crashsim.Call, there []*post) {
	if isUnsupported(c.Err) || c.Finding != lifecycle.Unresolved && c.Err == nil {
		return
	}
	findable := !slices.ContainsFunc(s.Message.Payloads, func(p lifecycle.Payload) bool { return !q.Profile.Kinds[fake.Kind(p.Kind())].Findable })
	switch {
	case !findable || slices.ContainsFunc(there, func(p *post) bool { return !q.Profile.Kinds[p.Kind()].Findable }):
	case q.Bridged && len(c.Requests) == 0:
		// A framework may declare a look-up for some kinds of send only, which the protocol cannot say.
	case len(there) > 0 && len(s.seen) < len(s.asked) && !q.driven("reconcile.partial"):
	case len(there) == 0 || s.brokeOff(c):
		q.because("the look-up never says that a unit did not land", c.End.Seq).warnIf(true).
			report("The message had not landed, and stayed parked on a healthy platform.")
	default:
		q.because("the look-up stays unresolved for a message that is there", append(seqsOf(there), c.End.Seq)...).warnIf(s.Backlog > 0).
			report("%s was in the chat, and its intent stayed parked on a healthy platform.", there[0])
	}
}
