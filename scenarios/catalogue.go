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
