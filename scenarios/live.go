package scenarios

import (
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// drafts gives the text so far at two moments of writing, or other text where it has none.
func drafts(first crashsim.Payload) []string {
	const longest = 90
	words := strings.SplitAfter(strings.ToValidUTF8(first.Text[:min(len(first.Text), longest)], ""), " ")
	if len(words) < 3 {
		return []string{"Let me", "Let me see"}
	}
	return []string{strings.TrimSpace(strings.Join(words[:len(words)/3], "")), strings.TrimSpace(strings.Join(words[:2*len(words)/3], ""))}
}

// asLive shows a step's message as it is written.
func asLive(step crashsim.Step, live crashsim.Live) crashsim.Step {
	if live.Drafts == nil {
		live.Drafts = drafts(step.Payloads[0])
	}
	step.Live = &live
	return step
}

// addPreviews adds the stories of one mode in which a preview gives way to each kind of final.
// Home is the route on which the mode is sure to be allowed.
func (c *catalogue) addPreviews(family string, mode lifecycle.LiveMode, home *route, needs ...*Capability) {
	short := shapeNamed("short")
	add := func(variant string, s *shape, r *route, live crashsim.Live, more ...*Capability) *Case {
		live.Mode = mode
		return c.add(family+variant, s, r, []crashsim.Step{asLive(c.send(s, r), live)}, slices.Concat(needs, more)...)
	}
	ways := routes
	if !slices.Contains(ways, home) {
		ways = append(slices.Clone(ways), home)
	}
	for _, r := range ways {
		if story := add("", short, r, crashsim.Live{}); r == home || r == direct || c.Thorough {
			story.next = troubles{c, short, r, 0}.ofLive
		}
	}
	for _, name := range []string{"notice", "plain-markup", "several", "markdown", "card", "image", "past-limit", "long-text"} {
		s := shapeNamed(name)
		if story := add("", s, home, crashsim.Live{}); name == "image" || name == "notice" || c.Thorough {
			story.next = troubles{c, s, home, 0}.ofLive
		}
	}
	t := troubles{c, short, home, 0}
	add("-unchanged", short, home, crashsim.Live{Drafts: []string{c.content[short][0].Text}})
	add("-rewritten", short, home, crashsim.Live{Drafts: drafts(plain(c.writer("rewritten").short()))})
	add("-late-reply", short, reply, crashsim.Live{LateReply: true})
	add("-cancelled", short, home, crashsim.Live{Cancelled: true}).next = t.ofCrashes
	add("-removed", short, home, crashsim.Live{Removed: true}, FreshOnNotFound)
	add("-stale", short, home, crashsim.Live{Pause: time.Duration(c.Adapter.Capabilities.Live.StaleAfterMs)*time.Millisecond + time.Second}, Stale).next = t.ofCrashes
	if lifetime := c.Profile.Streams.Lifetime; mode == lifecycle.LiveNative {
		add("-timed-out", short, home, crashsim.Live{Pause: lifetime + time.Second}).next = t.ofCrashes
	}
	c.listen(family+"-answer", short, home, []crashsim.Step{asLive(c.answer(short, home), crashsim.Live{Mode: mode})}, needs...).next = t.ofRequestCrashes
}

// addLive adds the stories of all four modes.
func (c *catalogue) addLive() {
	short := shapeNamed("short")
	c.addPreviews("live", lifecycle.LivePartial, direct, Edit, Delete)
	home := direct
	if c.Profile.Streams.ThreadsOnly {
		home = thread
	} else if c.Profile.Streams.DirectRepliesOnly {
		home = directReply
	}
	c.addPreviews("stream", lifecycle.LiveNative, home, NativeStream)

	w := c.writer("progress")
	progress := crashsim.Live{Mode: lifecycle.LiveProgress, Drafts: []string{w.marker() + " Looking up the order", w.marker() + " Asking the carrier"}}
	c.add("progress", short, direct, []crashsim.Step{asLive(c.send(short, direct), progress)}, Edit, Delete, Progress).next = troubles{c, short, direct, 0}.ofCrashes

	for _, name := range []string{"short", "image"} {
		s := shapeNamed(name)
		steps := together(c.send(s, direct), c.say("second", direct.Route), asLive(c.say("third", direct.Route), crashsim.Live{Mode: lifecycle.LiveBlock}))
		steps[0].Do, steps[0].Of, steps[1].Do, steps[1].Of = crashsim.Block, 2, crashsim.Block, 2
		c.add("blocks", s, direct, steps).next = troubles{c, s, direct, 0}.ofRequestCrashes
	}
}

func (t troubles) ofCrashes(c Case, h *crashsim.History) []Case { return t.sweep(c, h.Passed) }

func (t troubles) ofRequestCrashes(c Case, h *crashsim.History) []Case {
	return t.sweep(c, slices.DeleteFunc(slices.Clone(h.Passed), func(p crashsim.Passage) bool { return p.Request == "" }))
}

// ofLive fails each write to a preview, the final and the removal, and crashes at each point.
func (t troubles) ofLive(c Case, h *crashsim.History) (cases []Case) {
	for _, r := range requestsIn(h, h.Passed) {
		faults := []fault{lostAnswer, lostRequest, shortLimit, permanent(t.faults)}
		if t.shape == shapes[0] || t.Thorough {
			faults = t.faults
		}
		for _, f := range faults {
			if f.fits(r.Request) {
				cases = append(cases, c.withFault(f, r.Point))
			}
		}
		// An adapter that does not wait for an edit has it land after the next.
		if r.Request == fake.Edit && r.Preview > 0 {
			cases = append(cases, c.withFault(slow, r.Point))
		}
	}
	return append(cases, t.sweep(c, h.Passed)...)
}

// addDirect adds the stories of the adapter's own direct path.
func (c *catalogue) addDirect() {
	short := shapeNamed("short")
	first := c.send(short, direct)
	first.Do = crashsim.Deliver
	c.add("direct-repeat", short, direct, []crashsim.Step{first, first}, Direct)
	for _, s := range shapes {
		for _, r := range routes {
			t := troubles{c, s, r, 0}
			if !t.paired() && (r != thread || !s.probing) {
				continue
			}
			step := c.send(s, r)
			step.Do = crashsim.Deliver
			if story := c.add("direct", s, r, []crashsim.Step{step}, Direct); r == direct && s.probing {
				story.next = t.ofDirect
			}
		}
	}
}

// ofDirect crashes only a prepared dispatcher, since no other direct path promises anything then.
func (t troubles) ofDirect(c Case, h *crashsim.History) []Case {
	posts := only(requestsIn(h, h.Passed), isPost)
	cases := t.everyFault(c, posts[max(0, len(posts)-1):])
	if t.Adapter.Capabilities.Delivery.Prepared && t.shape == shapes[0] {
		cases = append(cases, t.sweep(c, h.Passed)...)
	}
	return cases
}
