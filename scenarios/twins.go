package scenarios

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// fallingBack names the shapes whose fallback is crashed in a default run.
var fallingBack = []string{"several-markdown", "card", "image", "voice"}

// Twins lists the cases that are run twice, in worlds that are alike, so that two ways of
// sending can be compared. They send durably; [Case.Directly] gives the other of a pair. Cases
// that are made from the histories of a pair have the same id if they have the same trouble.
func Twins(options Options) []Case {
	c := &catalogue{Options: options, content: map[*shape]payloads{}}
	for _, s := range shapes {
		for _, r := range routes {
			c.add("send", s, r, []crashsim.Step{c.send(s, r)}).next = troubles{c, s, r, 0}.ofTwin
		}
	}
	for _, name := range []string{"short", "several", "image"} {
		for _, r := range []*route{direct, room, thread, reply} {
			s := shapeNamed(name)
			c.add("next", s, r, []crashsim.Step{c.send(s, r), c.send(s, r)})
			followUp := c.overhear("follow-up", r, crashsim.Utterance{AfterEchoes: c.Profile.Inbound.Repeats})
			c.listen("heard", s, r, []crashsim.Step{c.send(s, r), followUp})
		}
	}
	for _, twin := range c.stories {
		twin.Plan.KeepsFields = true
	}
	return c.stories
}

// Directly is the case with each of its sends made by the adapter's direct path.
func (c Case) Directly() Case {
	plan := *c.Plan
	plan.Steps = slices.Clone(plan.Steps)
	for i, step := range plan.Steps {
		if step.Do == crashsim.Send {
			plan.Steps[i].Do = crashsim.Deliver
		}
	}
	c.Plan = &plan
	return c
}

// ofTwin has the platform refuse each rich form that was used, from the first post on. It
// crashes a prepared dispatcher, too.
func (t troubles) ofTwin(c Case, h *crashsim.History) (cases []Case) {
	posts := only(requestsIn(h, h.Passed), isPost)
	durable := c.Plan.Steps[0].Do == crashsim.Send
	for _, refusal := range t.Profile.Refusals {
		used := slices.ContainsFunc(posts, func(r request) bool { return r.record.Forms&refusal.Form != 0 })
		if !used || t.shape.long && !t.paired() {
			continue
		}
		f := nativeFault(refusal)
		next := c.with(f.name)
		next.Plan.Faults = []crashsim.Fault{{Fault: f.Fault, At: posts[0].Point}}
		if durable && !t.shape.long && (t.Thorough || t.route == direct && slices.Contains(fallingBack, t.shape.name)) {
			next.next = t.ofFallback
		}
		cases = append(cases, next)
	}
	if !durable && t.drives(Prepared) && t.route == direct && (t.shape == shapes[0] || t.Thorough && t.shape.probing) {
		cases = append(cases, t.sweep(c, h.Passed)...)
	}
	return cases
}

// ofFallback crashes at each point after the first refusal.
func (t troubles) ofFallback(c Case, h *crashsim.History) []Case {
	refused := slices.IndexFunc(h.Ledger.Requests, func(r fake.Request) bool { return r.Fault == fake.NativeError })
	if refused < 0 {
		return nil
	}
	at := slices.IndexFunc(h.Passed, func(p crashsim.Passage) bool { return p.Seq == h.Ledger.Requests[refused].Seq })
	return t.sweep(c, h.Passed[at+1:])
}

// LostAnswers lists the few stories that show the guarantee for each kind of unit. They and their
// cases are among those of [Stories], under the same ids.
func LostAnswers(options Options) []Case {
	c := &catalogue{Options: options, content: map[*shape]payloads{}}
	for _, name := range []string{"short", "several", "card", "image", "voice"} {
		s := shapeNamed(name)
		c.add("send", s, direct, []crashsim.Step{c.send(s, direct)}).next = troubles{c, s, direct, 0}.inDoubt
	}
	return c.stories
}

// inDoubt crashes at every point. A shape that meets every fault also loses each answer and request.
func (t troubles) inDoubt(c Case, h *crashsim.History) (cases []Case) {
	if t.shape.probing {
		for _, r := range spread(requestsIn(h, h.Passed)) {
			cases = append(cases, c.withFault(lostAnswer, r.Point), c.withFault(lostRequest, r.Point))
		}
	}
	return append(cases, t.sweep(c, h.Passed)...)
}
