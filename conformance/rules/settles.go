package rules

import (
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

var deliverySettles = &Rule{
	ID:      "delivery.settles",
	Promise: "once the platform is healthy every call returns, and every intent ends or is parked",
	Symptom: "The bot goes quiet, and later messages to that chat wait for ever.",
	Cause:   "An error path never answers its call, takes the process down, or leaves state that the next start cannot read.",
	Fix:     "Answer every call, with an error if need be: catch whatever the SDK throws, and put a time-out on every request.",
	check: func(q *inquiry) {
		cause := map[crashsim.Ending]string{
			crashsim.Stalled:    "a call is never answered",
			crashsim.Died:       "the adapter exits in the middle of its work",
			crashsim.Endless:    "the adapter keeps failing, or keeps asking, on a healthy platform",
			crashsim.CutOff:     "the adapter is cut off for all that it writes",
			crashsim.CannotOpen: "the adapter cannot start again from what a crash left behind",
		}[q.Ending]
		if cause != "" {
			last := q.Calls[max(0, len(q.Calls)-1):]
			found := q.because(cause)
			for _, c := range last {
				found.evidence = []int{c.Start.Seq, c.End.Seq}
			}
			found.report("The case never settled: %s.", q.Reason)
		}
		for _, s := range q.sends {
			q.checkEnded(s)
		}
	},
}

// checkEnded looks for a unit that is tried again after it was refused for good. A crash may
// rightly have lost that refusal.
func (q *inquiry) checkEnded(s *send) {
	var refused *crashsim.Call
	for _, c := range filter(s.calls, func(c *crashsim.Call) bool { return c.Op == crashsim.OpSend && len(q.Plan.Crashes) == 0 }) {
		if refused != nil && refused.Place == c.Place {
			q.because("an intent that failed for good stays open", refused.End.Seq, c.Start.Seq).report("The message was refused, and was tried again all the same.")
		}
		if c.Err != nil {
			if failure := lifecycle.FailureOf(c.Err); failure.Kind.Permanent() && failure.Sent == lifecycle.SentNo {
				refused = c
			}
		}
	}
}
