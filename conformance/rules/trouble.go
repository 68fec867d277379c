package rules

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// writes reports whether a request is part of getting a message into a chat.
func writes(r *fake.Request) bool {
	return r.Effect == fake.Post || r.Effect == fake.Upload || r.Effect == fake.Transfer
}

// classOf says what a request's failure means for the sender. It is empty for a
// request that succeeded.
func classOf(r *fake.Request) fake.Class {
	switch {
	case r.Acknowledged():
		return ""
	case r.Refusal != nil && (r.Fault == "" || r.Fault == fake.NativeError || r.Fault == fake.Throttle):
		return r.Refusal.Class
	default:
		return fake.Transient
	}
}

func passing(class fake.Class) bool { return class == fake.Transient || class == fake.RateLimit }

// refusedByPlan reports whether the plan had the platform refuse a request for good.
func refusedByPlan(r *fake.Request) bool { return r.Fault == fake.NativeError && !passing(classOf(r)) }

// troubled reports whether the case had a fault, a crash or a restart.
func (q *inquiry) troubled() bool { return len(q.Kills)+len(q.Plan.Faults) > 0 }

// lastFailure is the write that a call ended on, if that failed.
func lastFailure(c *crashsim.Call) *fake.Request {
	for _, r := range slices.Backward(c.Requests) {
		if writes(r) && r.Acknowledged() && r.Effect == fake.Post {
			return nil
		} else if writes(r) && !r.Acknowledged() {
			return r
		}
	}
	return nil
}

// describeFailure words what the adapter met.
func describeFailure(r *fake.Request) string {
	if r.Refusal != nil && classOf(r) == r.Refusal.Class {
		return fmt.Sprintf("%.120q", cmp.Or(r.Refusal.Text, r.Refusal.Code))
	}
	return "the fault " + string(r.Fault)
}

// portClosed reports whether the plan refused connections during the call.
func (q *inquiry) portClosed(c *crashsim.Call) bool {
	return slices.ContainsFunc(q.Plan.Faults, func(f crashsim.Fault) bool { return f.At == c.Point })
}

// requests lists the writes of all the send's calls.
func (s *send) requests() (requests []*fake.Request) {
	for _, c := range s.calls {
		requests = append(requests, filter(c.Requests, writes)...)
	}
	return requests
}

// refusedForms is the set of rich forms that the plan had the platform refuse.
func (s *send) refusedForms() (forms fake.Form) {
	for _, r := range s.requests() {
		if r.Fault == fake.NativeError {
			forms |= r.Refusal.Form
		}
	}
	return forms
}

// lostAnswers counts the times at which the sender could not know whether a post landed.
func (q *inquiry) lostAnswers(s *send) int {
	unknown := filter(s.requests(), func(r *fake.Request) bool { return r.Effect == fake.Post && classOf(r) == fake.Transient })
	return len(unknown) + min(len(q.Kills), len(q.Plan.Crashes))
}

// copiesAllowed is how many duplicates the adapter's declared trade-off covers.
func (q *inquiry) copiesAllowed(s *send) int {
	if !q.declared.Delivery.ReplayUnknown {
		return 0
	}
	return q.lostAnswers(s)
}

// mayRefuse reports whether the send is too long for an adapter that does not chunk.
func (q *inquiry) mayRefuse(s *send) bool {
	limit := min(q.declared.Text.MaxLength, q.Profile.TextLimit)
	if limit == 0 {
		// It may keep to a limit of its own that it did not declare.
		limit = q.Profile.TextLimit / 2
	}
	return !q.declared.Text.Chunking && slices.ContainsFunc(s.Payloads, func(p crashsim.Payload) bool {
		length := utf8.RuneCountInString(p.Text)
		return length > limit || len(p.Files) > 0 && length > q.Profile.CaptionLimit
	})
}

// givenUp lists the failed calls after which the engine did not try that unit again.
func (s *send) givenUp() (final []*crashsim.Call) {
	for i, c := range s.calls {
		// A prepared dispatcher's error repeats that of the send within it.
		sends := c.Op == crashsim.OpSend || c.Op == crashsim.OpRender && !isUnsupported(c.Err) || c.Op == crashsim.OpDeliver && s.Intent.ID == ""
		if c.Err == nil || c.Lost || !sends {
			continue
		}
		wentOn := slices.ContainsFunc(s.calls[i+1:], func(later *crashsim.Call) bool {
			sameUnit := later.Unit == c.Unit || c.Op == crashsim.OpRender
			return later.Op == crashsim.OpRender || sameUnit && (later.Op == crashsim.OpSend || later.Finding == lifecycle.FoundSent)
		})
		if !wentOn {
			final = append(final, c)
		}
	}
	return final
}

// whole reports whether the engine holds every unit of the send as delivered.
func (s *send) whole() bool { return s.sent() && len(s.givenUp()) == 0 }

// falseSuccess finds a send that reported success when its last request had not landed.
func (s *send) falseSuccess() *crashsim.Call {
	for _, c := range s.calls {
		if failed := lastFailure(c); failed != nil && !failed.Applied && !failed.Repeat && (c.Op == crashsim.OpSend || c.Op == crashsim.OpDeliver) && c.Err == nil && !c.Cut {
			return c
		}
	}
	return nil
}
