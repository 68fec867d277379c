package scenarios

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// These trouble what follows a first send: its recovery, a look-up, an edit or the next message.

// ofRecovery troubles what the engine does about an earlier trouble.
func (t troubles) ofRecovery(c Case, h *crashsim.History) []Case {
	passages := afterTrouble(h)
	requests := requestsIn(h, passages)
	if len(requests) == 0 && len(c.Plan.Crashes) == 0 {
		return nil
	}
	cases := t.sweep(c, passages)
	if posts := only(requests, isPost); len(posts) > 0 {
		for _, f := range []fault{lostAnswer, lostRequest, shortLimit} {
			cases = append(cases, c.withFault(f, posts[0].Point))
		}
	}
	return cases
}

// ofRepeat troubles the second of two messages that have the same text.
func (t troubles) ofRepeat(c Case, h *crashsim.History) (cases []Case) {
	second := slices.DeleteFunc(slices.Clone(h.Passed), func(p crashsim.Passage) bool { return p.Step == 0 })
	for _, post := range only(requestsIn(h, second), isPost) {
		cases = append(cases, c.withFault(lostAnswer, post.Point), c.withFault(lostRequest, post.Point))
	}
	return append(cases, t.sweep(c, second)...)
}

// ofRestart has the first message refused for good, before the restart.
func (t troubles) ofRestart(c Case, h *crashsim.History) (cases []Case) {
	for _, post := range only(requestsIn(h, h.Passed), func(r request) bool { return isPost(r) && r.Step == 0 }) {
		for _, f := range t.faults {
			if f.lasting {
				cases = append(cases, c.withFault(f, post.Point))
			}
		}
	}
	return cases
}

// ofLookUp leaves a post's outcome unknown, both when it landed and when it did not.
func (t troubles) ofLookUp(c Case, h *crashsim.History) (cases []Case) {
	for _, post := range spread(only(requestsIn(h, h.Passed), isPost)) {
		for _, landed := range []bool{false, true} {
			crash := crashsim.Crash{At: post.Point, After: landed, Chatter: c.Plan.Steps[0].Backlog, Parrot: t.shape == shapes[0]}
			next := c.withCrash("crash", crash)
			if t.shape == shapes[0] && t.route != reply {
				next.next = t.ofFailingLookUp
			}
			cases = append(cases, next)
		}
		cases = append(cases, c.withFault(lostAnswer, post.Point), c.withFault(lostRequest, post.Point))
	}
	return cases
}

// ofFailingLookUp fails the look-up itself.
func (t troubles) ofFailingLookUp(c Case, h *crashsim.History) (cases []Case) {
	pages := only(requestsIn(h, afterTrouble(h)), func(r request) bool { return r.Request == fake.Lookup && r.Repeats == 0 })
	if len(pages) > 2 {
		// The message may be found before the last page, and is never found on the first alone.
		pages = []request{pages[0], pages[1], pages[len(pages)-1]}
	}
	return t.everyFault(c, pages)
}

// ofRework fails the first edit or delete.
func (t troubles) ofRework(c Case, h *crashsim.History) []Case {
	changes := only(requestsIn(h, h.Passed), func(r request) bool { return r.Request == fake.Edit || r.Request == fake.Delete })
	return t.everyFault(c, changes[:min(1, len(changes))])
}

func (t troubles) everyFault(c Case, requests []request) (cases []Case) {
	for _, r := range requests {
		for _, f := range t.faults {
			if f.fits(r.Request) {
				cases = append(cases, c.withFault(f, r.Point))
			}
		}
	}
	return cases
}
