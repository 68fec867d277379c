package scenarios

import "github.com/conform/conform/crashsim"

// addReading adds the stories in which a question is easy to misread.
func (c *catalogue) addReading() {
	short, inbound := shapeNamed("short"), c.Profile.Inbound
	ask := func(family string, r *route, change func(*crashsim.Utterance)) {
		c.listen(family, short, r, []crashsim.Step{with(c.answer(short, r), change)})
	}
	if !inbound.NoMentions && !inbound.MentionsOnly {
		ask("near-mention", room, func(u *crashsim.Utterance) { u.NearMentions = true })
	}
	if inbound.MentionOffsets {
		// Each of these is four bytes, two UTF-16 units and one code point.
		ask("late-mention", room, func(u *crashsim.Utterance) { u.Text, u.Mentions, u.MentionsLast = u.Text+" 🎉🎉🎉", true, true })
	}
	if !inbound.Captions {
		return
	}
	caption := func(family string, file crashsim.File) {
		for _, r := range []*route{direct, room} {
			ask(family, r, func(u *crashsim.Utterance) { u.File, u.Mentions = &file.File, r == room })
		}
	}
	w := c.writer("captioned")
	caption("captioned-image", w.image(1))
	caption("captioned-file", w.file(100))
}
