package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/scenarios"
)

var stableKey = &Rule{
	ID:      "idempotency.stable-key",
	Promise: "every attempt at one unit carries the same native key, across restarts",
	Symptom: "A message shows twice after a time-out or a restart.",
	Cause:   "The key comes from a clock, a counter, the attempt number or the SDK's own generator.",
	Fix:     "Derive the native key from idempotencyKey alone, with a suffix for each message that the unit becomes.",
	check: func(q *inquiry) {
		if !q.declared.Delivery.IdempotencyKey || !q.Profile.IdempotencyKeys {
			return
		}
		for _, s := range q.sends {
			q.checkKeysOf(s)
		}
	},
}

// checkKeysOf counts the keys under which each piece of content went out. The plan
// may ask for the same content twice.
func (q *inquiry) checkKeysOf(s *send) {
	type content struct {
		crashsim.Place
		text  string
		forms fake.Form
	}
	firstUses := map[content][]*fake.Request{}
	for _, c := range s.calls {
		for _, r := range filter(c.Requests, func(r *fake.Request) bool { return r.Effect == fake.Post && c.Op == crashsim.OpSend }) {
			// A request may be refused before its key is read.
			if r.Key == "" && r.Refusal != nil {
				continue
			} else if r.Key == "" {
				q.because("a post carries no native key", r.Seq).report("%s went out with no key, though delivery.idempotencyKey is declared.", Excerpt(r.Text))
			}
			what := content{c.Place, r.Text, r.Forms}
			if slices.ContainsFunc(firstUses[what], func(e *fake.Request) bool { return e.Key == r.Key }) {
				continue
			}
			if firstUses[what] = append(firstUses[what], r); len(firstUses[what]) > s.timesAsked(r) {
				before := firstUses[what][0]
				q.because("the native key changes from one attempt to the next", before.Seq, r.Seq).
					report("%s went out under the key %s, and again under %s.", Excerpt(r.Text), Excerpt(before.Key), Excerpt(r.Key))
			}
		}
	}
}

// timesAsked is the most posts that could rightly hold what a request does.
func (s *send) timesAsked(r *fake.Request) int {
	for marker := range scenarios.Markers(r.Text) {
		if times := s.wanted[marker]; times > 0 {
			return times
		}
	}
	if r.Text == "" {
		return max(1, len(filter(s.asked, func(t token) bool { return t.file != nil })))
	}
	return len(s.asked)
}

var distinctKeys = &Rule{
	ID:      "idempotency.distinct-keys",
	Promise: "no two different messages or chunks share a native key",
	Symptom: "The platform answers with success, and the message never appears.",
	Cause:   "The key comes from the message id, the text, or a counter that starts again after a restart.",
	Fix:     "Derive the native key from idempotencyKey, with a suffix for each message that the unit becomes.",
	check: func(q *inquiry) {
		type use struct {
			call    *crashsim.Call
			request *fake.Request
		}
		firstUses := map[string][]use{}
		for _, c := range q.Calls {
			for _, r := range c.Requests {
				if r.Key != "" && r.Applied {
					firstUses[r.Key] = append(firstUses[r.Key], use{c, r})
				}
				i := slices.IndexFunc(firstUses[r.Key], func(u use) bool { return slices.Equal(u.request.Messages, r.Messages) })
				if !r.Repeat || i < 0 {
					continue
				}
				first := firstUses[r.Key][i]
				sameWrite := first.call.Place == c.Place && first.request.Effect == r.Effect && first.request.Text == r.Text
				// Within one call, a key comes again only because its answer was lost.
				if sameWrite && (first.call != c || !first.request.Acknowledged()) {
					continue
				}
				q.because("two different writes carry one native key", first.request.Seq, r.Seq).
					report("The key %s was used twice, so %s took the second %s for a repeat and dropped it.", Excerpt(r.Key), q.Profile.Title, r.Endpoint)
			}
		}
	},
}
