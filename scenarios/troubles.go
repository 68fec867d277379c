package scenarios

import (
	"cmp"
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
)

// pagesOfChatter is more messages than two pages of any platform's history hold.
const pagesOfChatter = 230

// longestOwnWait is a rate limit that an adapter can sit out within the default patience.
const longestOwnWait = 10 * time.Second

// troubles makes the cases of one story.
type troubles struct {
	*catalogue
	shape *shape
	route *route
	// turn varies which request a fault falls on, from story to story.
	turn int
}

// simplest is the story whose cases also try each kind of trouble on a fresh process.
func (t troubles) simplest() bool { return t.shape == shapes[0] && t.route == direct }

// paired stories between them pair each trouble with each shape and each route.
func (t troubles) paired() bool { return t.Thorough || t.route == direct || t.shape == shapes[0] }

// deep stories get a second trouble, during recovery from the first.
func (t troubles) deep() bool {
	return t.route == direct && (t.shape.probing || t.Thorough) || t.shape == shapes[0] && t.route == thread
}

// ofStory gives what makes the story's further cases, or nil if it has none.
func (t troubles) ofStory() func(Case, *crashsim.History) []Case {
	if t.paired() {
		return func(c Case, h *crashsim.History) []Case {
			return slices.Concat(t.faulted(c, h), t.refusedForms(c, h), t.crashed(c, h))
		}
	}
	if slices.Contains([]string{"markdown", "several-markdown", "card", "voice"}, t.shape.name) {
		return t.refusedForms
	}
	if t.shape.probing {
		return t.resumed
	}
	return nil
}

func (t troubles) faulted(c Case, h *crashsim.History) (cases []Case) {
	requests := requestsIn(h, h.Passed)
	if len(requests) == 0 {
		return nil
	}
	// Only a call that posts twice can have its posts overtake each other.
	if i := slices.IndexFunc(requests, func(r request) bool { return isPost(r) && r.Nth == 2 }); i >= 0 {
		overtaken := requests[i].Point
		overtaken.Nth = 1
		cases = append(cases, c.withFault(slow, overtaken))
	}
	for i, f := range t.faults {
		targets := spread(only(requests, func(r request) bool { return f.fits(r.Request) }))
		if len(targets) > 1 && !t.shape.probing && !t.Thorough {
			targets = targets[(t.turn+i)%len(targets):][:1]
		}
		for _, target := range targets {
			next := c.withFault(f, target.Point)
			next.Plan.Alone = t.simplest() && slices.IndexFunc(t.faults, func(g fault) bool { return g.kind() == f.kind() }) == i
			if f.name == shortLimit.name && t.shape.probing && t.route == direct {
				next.next = t.ofShortLimit
			}
			cases = append(cases, next)
		}
	}
	return append(cases, t.faultedOnce(c, requests)...)
}

// faultedOnce adds the faults that take real time, or that no position changes.
func (t troubles) faultedOnce(c Case, requests []request) (cases []Case) {
	first, last := requests[0].Point, requests[len(requests)-1].Point
	firstCall := first
	firstCall.Request, firstCall.Nth = "", 0
	cases = append(cases, c.withFault(refuse, firstCall))
	if t.shape.probing && t.route == direct {
		cases = append(cases, c.withFault(hang.taking(t.hold()), last), c.withFault(outage, first), c.withFault(briefLimit, first))
	}
	for _, next := range cases {
		next.Plan.Alone = t.simplest()
	}
	return cases
}

// crowded has several accounts send the same at once. Each one's first request is
// slow, so that their calls overlap.
func (t troubles) crowded(c Case, h *crashsim.History) []Case {
	const size = 4
	requests := requestsIn(h, h.Passed)
	if len(requests) == 0 {
		return nil
	}
	crowd := c.with("at-once")
	crowd.Plan.Crowd = min(size, cmp.Or(t.Adapter.MaxAccounts, size)) - 1
	crowd.Plan.Faults = []crashsim.Fault{{Fault: slow.Fault, At: requests[0].Point}}
	return []Case{crowd}
}

// resumed has a message's last post made by a second attempt, and by a new process,
// neither of which may lose its route.
func (t troubles) resumed(c Case, h *crashsim.History) []Case {
	posts := only(requestsIn(h, h.Passed), isPost)
	if len(posts) == 0 {
		return nil
	}
	last := posts[len(posts)-1].Point
	beforeUnit := crashsim.Point{Place: last.Place, Attempt: last.Attempt, Op: crashsim.OpMarkSending}
	return []Case{c.withFault(shortLimit, last), c.withCrash("crash", crashsim.Crash{At: beforeUnit})}
}

// ofShortLimit follows a short wait with a long one, if the adapter leaves waiting to the
// engine. If it waits by itself, a somewhat longer one tells that from a backoff that happened
// to be long enough.
func (t troubles) ofShortLimit(c Case, h *crashsim.History) []Case {
	limit := longLimit
	switch waited, kept := ownWait(h); {
	case t.Profile.WaitUnstated:
		return nil
	case kept && t.simplest():
		limit = longerLimit.taking(min(waited.Round(time.Second)+shortLimit.Wait, longestOwnWait))
	case kept || !t.drives(RetryAfter):
		return nil
	}
	next := c.with(limit.name)
	next.Plan.Faults = []crashsim.Fault{{Fault: limit.Fault, At: c.Plan.Faults[0].At}}
	return []Case{next}
}

// refusedForms has the platform refuse each rich form that the adapter used, from
// its first use on and from its last.
func (t troubles) refusedForms(c Case, h *crashsim.History) (cases []Case) {
	for _, refusal := range t.Profile.Refusals {
		uses := only(requestsIn(h, h.Passed), func(r request) bool { return r.record.Forms&refusal.Form != 0 })
		if len(uses) > 2 {
			uses = []request{uses[0], uses[len(uses)-1]}
		}
		for i, use := range uses {
			next := c.withFault(nativeFault(refusal), use.Point)
			if i == 0 && t.route == direct && (!t.shape.long || t.Thorough) {
				next.next = t.ofRecovery
			}
			cases = append(cases, next)
		}
	}
	return cases
}

func (t troubles) crashed(c Case, h *crashsim.History) []Case {
	cases := t.sweep(c, h.Passed)
	posts := only(requestsIn(h, h.Passed), isPost)
	if len(posts) == 0 {
		return cases
	}
	middle := posts[len(posts)/2].Point
	for i, next := range cases {
		at := next.Plan.Crashes[0].At
		if t.deep() && (at == middle || t.Thorough && at.Request != "") {
			cases[i].next = t.ofRecovery
			next.Plan.Alone = t.simplest()
		}
	}
	if delivery := t.Adapter.Capabilities.Delivery; delivery.IdempotencyKey && t.deep() {
		// With no window declared, the adapter claims that a key is never forgotten.
		downtime := 30 * 24 * time.Hour
		if delivery.IdempotencyWindowMs > 0 {
			downtime = time.Duration(delivery.IdempotencyWindowMs) * time.Millisecond / 100 * 99
		}
		cases = append(cases, c.withCrash("long-crash", crashsim.Crash{At: middle, After: true, Downtime: downtime}))
	}
	return cases
}
