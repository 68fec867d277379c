package scenarios

import (
	"slices"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

var botModes = []lifecycle.AllowBots{lifecycle.BotsOff, lifecycle.BotsMentions, lifecycle.BotsOn}

// noticeOf sends a shape as a gateway's failure notice.
func (c *catalogue) noticeOf(s *shape, r *route) crashsim.Step {
	step := c.send(s, r)
	step.Payloads = slices.Clone(step.Payloads)
	step.Payloads[0].Notice = true
	return step
}

// overhear has something said that gets no answer.
func (c *catalogue) overhear(purpose string, r *route, says crashsim.Utterance) crashsim.Step {
	if says.Text == "" {
		says.Text = c.question(purpose).Text
	}
	return crashsim.Step{Do: crashsim.Hear, Route: r.Route, Says: &says}
}

// addBots adds the stories in which another bot speaks, in each allowBots mode.
func (c *catalogue) addBots() {
	short, notice := shapeNamed("short"), shapeNamed("notice")
	for _, mode := range botModes {
		in := func(story *Case) *Case { story.Plan.AllowBots = mode; return story }
		in(c.listen("bots-"+string(mode), short, room, []crashsim.Step{
			c.overhear("first", room, crashsim.Utterance{FromBot: true}),
			c.overhear("second", room, crashsim.Utterance{FromBot: true, Mentions: true}),
		}))
		in(c.listen("echo-"+string(mode), notice, room, []crashsim.Step{
			c.send(notice, room),
			c.overhear("first", room, crashsim.Utterance{FromBot: true, Tag: crashsim.SameTag}),
			c.overhear("second", room, crashsim.Utterance{FromBot: true, Tag: crashsim.SameTag, Mentions: true}),
		}, Origin))
		if c.Adapter.MaxAccounts == 1 || c.Profile.Inbound.BotsUnheard {
			continue
		}
		other := c.say("second", room.Route)
		other.Account, other.Payloads[0].Notice = 1, true
		cascade := in(c.listen("cascade-"+string(mode), notice, room, []crashsim.Step{c.send(notice, room), other}, Origin))
		if mode == lifecycle.BotsOn {
			cascade.next = troubles{c, notice, room, 0}.ofNotice
		}
	}
}

// addTags adds the stories in which a tag must survive, or must not count.
func (c *catalogue) addTags() {
	notice := shapeNamed("notice")
	sent := c.send(notice, room)
	after := func(family string, r *route, says crashsim.Utterance) {
		c.listen(family, notice, r, []crashsim.Step{sent, c.overhear("first", r, says)}, Origin)
	}
	after("untagged", room, crashsim.Utterance{FromBot: true, Text: sent.Payloads[0].Text})
	after("tag-from-bot", direct, crashsim.Utterance{FromBot: true, Tag: crashsim.SameTag})
	if c.Adapter.Capabilities.Origin != lifecycle.OriginNative {
		return
	}
	after("tag-from-human", room, crashsim.Utterance{Tag: crashsim.SameTag})
	after("mangled-tag", room, crashsim.Utterance{FromBot: true, Tag: crashsim.MangledTag})

	relayed := c.overhear("first", room, crashsim.Utterance{FromBot: true, Tag: crashsim.SameTag})
	for _, name := range []string{"notice", "several", "markdown", "card", "image", "voice", "long-text"} {
		for _, r := range []*route{room, thread} {
			s := shapeNamed(name)
			story := c.listen("tagged", s, r, []crashsim.Step{c.noticeOf(s, r), relayed}, Origin)
			if t := (troubles{c, s, r, 0}); r == room {
				story.next = func(c Case, h *crashsim.History) []Case { return append(t.refusedForms(c, h), t.resumed(c, h)...) }
			}
		}
	}
	delivered := sent
	delivered.Do = crashsim.Deliver
	c.listen("tagged-direct", notice, room, []crashsim.Step{delivered, relayed}, Origin, Direct)
	edit := c.say("edit", room.Route)
	edit.Do, edit.Payloads[0].Notice = crashsim.EditParts, true
	c.listen("tagged-edit", notice, room, []crashsim.Step{sent, edit, relayed}, Origin, Edit)
}

// ofNotice has the first notice's echo come before its receipt, or after a restart.
func (t troubles) ofNotice(c Case, h *crashsim.History) (cases []Case) {
	first := slices.DeleteFunc(slices.Clone(h.Passed), func(p crashsim.Passage) bool { return p.Step > 0 })
	for _, post := range only(requestsIn(h, first), isPost) {
		cases = append(cases, c.withFault(hang.taking(slow.Wait), post.Point), c.withFault(lostAnswer, post.Point))
	}
	return append(cases, t.sweep(c, first)...)
}
