package scenarios

import (
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

const (
	// slowHandler is past the deadline of every platform's pushes.
	slowHandler = 65 * time.Second
	// missedMessages is more than a platform gives of one chat in one answer, by default.
	missedMessages  = 25
	longestQuestion = 1500
)

// FoundingFailure is the id of the case that conform began with: an update is acknowledged,
// the process dies before it is safe, and the user never hears back.
const FoundingFailure = "inbound/founding-failure"

// question has characters that a platform escapes on the wire.
func (c *catalogue) question(purpose string) *crashsim.Utterance {
	w := c.writer("question " + purpose)
	return &crashsim.Utterance{Text: w.marker() + " " + crashsim.Question + " It's 2 < 3 & 4 > 1, café 📦 " + w.marker()}
}

func (c *catalogue) answer(s *shape, r *route) crashsim.Step {
	step := c.send(s, r)
	step.Do, step.Says = crashsim.Hear, c.question("first")
	return step
}

// exchange is a question of its own, with a short answer.
func (c *catalogue) exchange(purpose string, r *route) crashsim.Step {
	step := c.say(purpose, r.Route)
	step.Do, step.Says = crashsim.Hear, c.question(purpose)
	return step
}

// listen adds a story whose accounts receive. Other bots are allowed, so that nothing but
// isSelf keeps an echo out.
func (c *catalogue) listen(family string, s *shape, r *route, steps []crashsim.Step, needs ...*Capability) *Case {
	story := c.add(family, s, r, steps, append([]*Capability{Receive}, needs...)...)
	story.Plan.Listens, story.Plan.AllowBots = true, lifecycle.BotsOn
	return story
}

func with(step crashsim.Step, change func(*crashsim.Utterance)) crashsim.Step {
	says := *step.Says
	change(&says)
	step.Says = &says
	return step
}

func together(steps ...crashsim.Step) []crashsim.Step {
	for i := range steps[:len(steps)-1] {
		steps[i].WithNext = true
	}
	return steps
}

// addInbound adds the stories in which a message comes in, and is answered.
func (c *catalogue) addInbound() {
	short := shapeNamed("short")
	one := func(step crashsim.Step) []crashsim.Step { return []crashsim.Step{step} }
	founding := c.listen("inbound", short, direct, one(c.answer(short, direct))).Plan
	founding.ID = FoundingFailure
	founding.Faults = []crashsim.Fault{{Fault: slowDisk.Fault, At: crashsim.Point{Op: crashsim.OpInbound}}}
	founding.Crashes = []crashsim.Crash{{At: crashsim.Point{Op: crashsim.OpRecordEvent}}}

	for _, r := range routes {
		if r.Reply != crashsim.ReplyToDeleted && !r.Silent {
			c.listen("inbound", short, r, one(c.answer(short, r))).next = troubles{c, short, r, 0}.ofTurn
		}
	}
	for _, name := range []string{"image", "card", "long-text"} {
		s, r := shapeNamed(name), thread
		if !c.Profile.Threads {
			r = direct
		}
		c.listen("inbound", s, r, one(c.answer(s, r)))
	}
	for _, r := range []*route{direct, room, thread} {
		t, asked := troubles{c, short, r, 0}, c.answer(short, r)
		c.listen("mention", short, r, one(with(asked, func(u *crashsim.Utterance) { u.Mentions = true }))).next = t.ofHandover
		c.listen("reworded", short, r, one(with(asked, func(u *crashsim.Utterance) { u.Reworded = true })))
		c.listen("burst", short, r, together(asked, c.exchange("second", r), c.exchange("third", room))).next = t.ofHandover
		if c.Profile.Replies == fake.NativeReplies {
			c.listen("human-reply", short, r, one(with(asked, func(u *crashsim.Utterance) { u.Replies = true })))
		}
		if c.Profile.Inbound.Repeats {
			c.listen("redelivered", short, r, one(with(asked, func(u *crashsim.Utterance) { u.Repeated = true }))).next = t.ofRedelivery
		}
	}
	asked := c.answer(short, direct)
	twin := func(purpose string, r *route) crashsim.Step {
		return with(c.exchange(purpose, r), func(u *crashsim.Utterance) { *u = *asked.Says })
	}
	c.listen("look-alike", short, direct, []crashsim.Step{asked, twin("second", direct), twin("third", room)})
	c.listen("slow-handler", short, direct, one(with(asked, func(u *crashsim.Utterance) { u.Think = slowHandler })))
	afterRestart := with(c.exchange("second", direct), func(u *crashsim.Utterance) { u.AfterEchoes = c.Profile.Inbound.Repeats })
	c.listen("inbound-restart", short, direct, []crashsim.Step{asked, restart, afterRestart}).Plan.Alone = true
	w := c.writer("long question")
	long := w.marker() + " It says &lt;b&gt; &amp; so on.\n" + w.prose(min(longestQuestion, c.Profile.TextLimit/2))
	if c.Profile.OneLine {
		long = strings.Join(strings.Fields(long), " ")
	}
	c.listen("long-question", short, direct, one(with(asked, func(u *crashsim.Utterance) { u.Text = long })))
	if c.Profile.Inbound.Reflects {
		c.listen("inbound", short, ownChat, one(c.answer(short, ownChat))).next = troubles{c, short, ownChat, 0}.ofReflection
	}
	if c.Adapter.MaxAccounts != 1 {
		other := with(c.exchange("second", room), func(u *crashsim.Utterance) { u.Mentions = !c.Profile.Inbound.NoMentions })
		other.Account = 1
		c.listen("inbound-two-accounts", short, room, []crashsim.Step{c.answer(short, room), other})
	}
}
