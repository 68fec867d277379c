package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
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
		type content struct {
			crashsim.Place
			text  string
			forms fake.Form
		}
		// A unit may hold the same content twice, so the keys of one attempt are kept as a list.
		earlier := map[content][]*fake.Request{}
		for _, c := range q.Calls {
			var failed *fake.Request
			for _, r := range c.Requests {
				if c.Op != crashsim.OpSend || r.Effect != fake.Post {
					continue
				}
				what := content{c.Place, r.Text, r.Forms}
				known := slices.ContainsFunc(earlier[what], func(e *fake.Request) bool { return e.Key == r.Key })
				first := slices.IndexFunc(earlier[what], func(e *fake.Request) bool { return e.Seq < c.Start.Seq || e == failed })
				if r.Key == "" {
					q.because("a post carries no native key", r.Seq).report("%s went out with no key, though delivery.idempotencyKey is declared.", Excerpt(r.Text))
				} else if !known && first >= 0 && r.Text != "" {
					before := earlier[what][first]
					q.because("the native key changes from one attempt to the next", before.Seq, r.Seq).
						report("%s went out under the key %s, and again under %s.", Excerpt(r.Text), Excerpt(before.Key), Excerpt(r.Key))
				}
				if earlier[what], failed = append(earlier[what], r), nil; passing(classOf(r)) {
					failed = r
				}
			}
		}
	},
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
