package scenarios

import (
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// Stories lists the cases in which nothing goes wrong. What the platform cannot do
// is left out, unless the adapter declares it and can imitate it.
func Stories(options Options) []Case {
	c := &catalogue{Options: options, faults: faultsOf(options), content: map[*shape]payloads{}}
	for shapeIndex, s := range shapes {
		for routeIndex, r := range routes {
			t := troubles{c, s, r, shapeIndex + routeIndex}
			c.add("send", s, r, []crashsim.Step{c.send(s, r)}).next = t.ofStory()
		}
	}
	if c.limit()*23/10 < c.Profile.TextOverflow {
		c.add("send", overflow, direct, []crashsim.Step{c.send(overflow, direct)})
	}
	c.addSequences()
	c.addReceipts()
	c.addLookUps()
	if c.Adapter.MaxAccounts != 1 {
		c.addAccounts()
	}
	// A report is in this order, and the founding failure leads all that receive.
	c.addInbound()
	c.addReading()
	c.addLive()
	c.addDirect()
	c.addBots()
	c.addTags()
	return c.stories
}

var restart = crashsim.Step{Do: crashsim.Restart}

// addSequences adds the stories in which one message could be mistaken for the
// one before it, or take on its route.
func (c *catalogue) addSequences() {
	short := shapeNamed("short")
	first := c.send(short, direct)
	c.add("repeat", short, direct, []crashsim.Step{first, first}).next = troubles{c, short, direct, 0}.ofRepeat
	restarted := c.add("restart", short, direct, []crashsim.Step{first, restart, c.say("second", direct.Route)})
	restarted.Plan.Alone, restarted.next = true, troubles{c, short, direct, 0}.ofRestart
	for _, r := range routes {
		sameChat, otherChat := crashsim.Route{Chat: r.Chat}, crashsim.Route{Chat: fake.Direct}
		if r.Chat == fake.Direct {
			otherChat.Chat = fake.Group
		}
		c.add("sequence", short, r, []crashsim.Step{
			c.send(short, r), c.say("second", sameChat), c.say("third", otherChat),
		})
	}
}

// addAccounts adds the stories in which one account could be mistaken for another.
func (c *catalogue) addAccounts() {
	short := shapeNamed("short")
	other := c.say("second", room.Route)
	other.Account = 1
	c.add("two-accounts", short, room, []crashsim.Step{c.send(short, room), other, c.say("third", room.Route)})
	for _, name := range []string{"several", "three-images", "long-text"} {
		s := shapeNamed(name)
		c.add("crowd", s, direct, []crashsim.Step{c.send(s, direct)}).next = troubles{c, s, direct, 0}.crowded
	}
}

// addReceipts adds the stories in which a stored receipt is all that is left.
func (c *catalogue) addReceipts() {
	short := shapeNamed("short")
	edit := func(r *route, payload crashsim.Payload) crashsim.Step {
		return crashsim.Step{Do: crashsim.EditParts, Route: r.Route, Payloads: payloads{payload}}
	}
	w := c.writer("edits")
	first, second := plain(w.short()), w.captioned()
	for _, name := range []string{"short", "several", "card", "image", "mixed", "long-text"} {
		for _, r := range []*route{direct, thread, reply} {
			s := shapeNamed(name)
			rework := func(family string, need *Capability, steps ...crashsim.Step) {
				story := c.add(family, s, r, append([]crashsim.Step{c.send(s, r), restart}, steps...), need)
				if t := (troubles{c, s, r, 0}); t.simplest() {
					story.Plan.Alone, story.next = true, t.ofRework
				}
			}
			rework("edit", Edit, edit(r, first), edit(r, second))
			rework("delete", Delete, crashsim.Step{Do: crashsim.DeleteParts, Route: r.Route})
		}
	}
	c.add("edit-to-markdown", short, direct, []crashsim.Step{c.send(short, direct), edit(direct, w.markdown())}, Edit, Markdown)
	c.add("edit-unchanged", short, direct, []crashsim.Step{c.send(short, direct), edit(direct, first), edit(direct, first)}, Edit)
}

// addLookUps adds the stories that reconciliation finds hard. The engine is kept
// from using keys in them, so an adapter that has both is asked too.
func (c *catalogue) addLookUps() {
	for _, name := range []string{"short", "same-twice", "long-text"} {
		for _, r := range []*route{direct, thread, reply} {
			s := shapeNamed(name)
			story := c.add("look-up", s, r, []crashsim.Step{c.send(s, r)}, Reconcile)
			story.Plan.WithoutKeys, story.next = true, troubles{c, s, r, 0}.ofLookUp
		}
	}
	for _, r := range []*route{direct, thread} {
		short := shapeNamed("short")
		step := c.send(short, r)
		step.Backlog = pagesOfChatter
		story := c.add("busy-chat", short, r, []crashsim.Step{step}, Reconcile)
		story.Plan.WithoutKeys, story.next = true, troubles{c, short, r, 0}.ofLookUp
	}
}
