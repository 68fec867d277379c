package scenarios

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// minLimit keeps the long shapes long enough to hold their markers.
const minLimit = 100

// Options says what the catalogue is made for.
type Options struct {
	Adapter lifecycle.Description
	Profile *fake.Profile
	Seed    uint64
	// Thorough takes the whole product of shapes, routes and trouble, where the
	// default takes every pair.
	Thorough bool
}

// drives reports whether cases may use a capability.
func (o Options) drives(capability *Capability) bool {
	return capability.Declared(o.Adapter.Capabilities) && o.Adapter.NotDriven[capability.Name] == ""
}

// reaches reports whether cases may take a route. A bridge's adapter may know only direct chats.
func (o Options) reaches(route crashsim.Route) bool {
	return o.Adapter.NotDriven["rooms"] == "" || route.Chat != fake.Group && route.Chat != fake.Forum
}

// hold is how long an answer is held back, to see whether a client gives up on it
// and sends again.
func (o Options) hold() time.Duration {
	if o.Thorough {
		return 125 * time.Second
	}
	return 2500 * time.Millisecond
}

// catalogue gathers the stories for one adapter.
type catalogue struct {
	Options
	faults  []fault
	content map[*shape]payloads
	stories []Case
}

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
	c.addLive()
	c.addDirect()
	c.addBots()
	c.addTags()
	return c.stories
}

func shapeNamed(name string) *shape {
	return shapes[slices.IndexFunc(shapes, func(s *shape) bool { return s.name == name })]
}

// imitable holds the capabilities that an adapter can offer by other means than the platform's.
var imitable = []*Capability{Cards, Voice, Reconcile}

// add appends a story. One that the platform does not allow is made and dropped.
func (c *catalogue) add(family string, s *shape, r *route, steps []crashsim.Step, needs ...*Capability) *Case {
	story := Case{
		Plan: &crashsim.Plan{ID: family + "/" + s.name + "/" + r.name + clean, Steps: steps},
		Uses: slices.Concat(s.needs, r.needs, needs),
		path: []int{len(c.stories)},
	}
	if !c.canHappen(r, steps) || slices.ContainsFunc(steps, func(step crashsim.Step) bool { return !c.reaches(step.Route) }) {
		return &story
	}
	for _, need := range story.Uses {
		declared := c.drives(need)
		if !need.Allowed(c.Profile) && (!declared || !slices.Contains(imitable, need)) {
			return &story
		}
		if !declared && story.Missing == nil {
			story.Missing = need
		}
	}
	if s.long && c.drives(Chunking) {
		story.Uses = append(story.Uses, Chunking)
	}
	c.stories = append(c.stories, story)
	return &c.stories[len(c.stories)-1]
}

// canHappen reports whether the platform has a story's chat, and tells a bot of all that is said in it.
func (c *catalogue) canHappen(r *route, steps []crashsim.Step) bool {
	inbound := c.Profile.Inbound
	return (r != room || !c.Profile.NoRooms) && !slices.ContainsFunc(steps, func(step crashsim.Step) bool {
		says := step.Says
		return !c.canSend(step.Payloads) || says != nil && (says.FromBot && inbound.BotsUnheard || says.Mentions && inbound.NoMentions || says.Reworded && inbound.NoEdits)
	})
}

// canSend reports whether the platform takes the files of a message.
func (c *catalogue) canSend(message payloads) bool {
	return !c.Profile.ImagesOnly || !slices.ContainsFunc(message, func(p crashsim.Payload) bool {
		return slices.ContainsFunc(p.Files, func(f crashsim.File) bool { return f.Kind == lifecycle.AttachmentFile })
	})
}

func (c *catalogue) limit() int {
	return max(minLimit, min(cmp.Or(c.Adapter.Capabilities.Text.MaxLength, c.Profile.TextLimit), c.Profile.TextLimit))
}

// writer gives each purpose markers of its own.
func (c *catalogue) writer(purpose string) *writer {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	random := rand.New(rand.NewPCG(c.Seed, hash.Sum64()))
	return &writer{random: random, lastMarker: uint64(random.Uint32()), limit: c.limit(), profile: c.Profile}
}

func (c *catalogue) send(s *shape, r *route) crashsim.Step {
	if c.content[s] == nil {
		c.content[s] = s.write(c.writer(s.name))
	}
	return crashsim.Step{Do: crashsim.Send, Route: r.Route, Payloads: c.content[s]}
}

func (c *catalogue) say(purpose string, route crashsim.Route) crashsim.Step {
	return crashsim.Step{Do: crashsim.Send, Route: route, Payloads: payloads{plain(c.writer(purpose).short())}}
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

// Entry describes one row of the catalogue's tables.
type Entry struct{ Table, Name, About string }

// Tables lists the shapes, routes and faults that cases are made of.
func Tables() (entries []Entry) {
	for _, s := range append(slices.Clone(shapes), overflow) {
		entries = append(entries, Entry{"shape", s.name, s.about})
	}
	for _, r := range append(slices.Clone(routes), ownChat, directReply) {
		entries = append(entries, Entry{"route", r.name, r.about})
	}
	for _, f := range slices.Concat(wireFaults, []fault{refuse, outage, slow, hang, briefLimit, longerLimit, longLimit, slowDisk, stuckDisk}) {
		entries = append(entries, Entry{"fault", f.name, f.about})
	}
	return append(entries,
		Entry{"fault", "error-NAME", "each of the platform's own errors"},
		Entry{"fault", "at-once", "three more accounts send at the same time"},
		Entry{"fault", "crash", "a kill before and after each store write, adapter call and platform request"},
		Entry{"fault", "long-crash", "a kill, then downtime almost as long as the adapter's key window"},
		Entry{"fault", "busy-crash", "a kill, and many messages for the bot while it is down"},
		Entry{"fault", "forged", "a push to the webhook with a wrong proof, or none"},
	)
}
