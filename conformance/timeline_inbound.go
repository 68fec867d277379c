package conformance

import (
	"fmt"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// inboundNotes words the way of each message from whoever wrote it to the handler. What is
// about no step's own message is routine.
func inboundNotes(h *crashsim.History) (notes []crashsim.Note) {
	note := func(at fake.Moment, said *crashsim.Said, actor, text string) {
		notes = append(notes, crashsim.Note{Moment: at, Actor: actor, Text: text, Routine: said == nil || said.Step < 0})
	}
	for _, said := range h.Said {
		actor := "human"
		if said.Forged {
			actor = "forger"
		} else if said.FromBot {
			actor = "other bot"
		}
		note(said.Moment, said, actor, "writes "+rules.Excerpt(said.Text))
	}
	for _, step := range h.Ledger.Handovers {
		var said *crashsim.Said
		if step.Label > 0 {
			said = h.Said[step.Label-1]
		}
		note(step.Moment, said, "platform", describeHandover(step, h.Profile))
	}
	for _, c := range h.Heard {
		text := "passes on " + rules.Excerpt(c.Text())
		if c.Class == lifecycle.ClassQueued {
			text = "asks to queue an event"
		}
		if len(h.Bots) > 1 {
			text += fmt.Sprintf(", for account %d", c.Account+1)
		}
		note(c.Start, c.Said, "adapter", text)
		switch {
		case c.Answered.Seq == 0:
		case c.DiskFailed:
			note(c.Answered, c.Said, "engine", "answers with an error: its store failed")
		case c.Class == lifecycle.ClassQueued:
			note(c.Answered, c.Said, "engine", "answers: it may be queued, and then acknowledged")
		case c.Drop != "":
			note(c.Answered, c.Said, "engine", "answers: dropped, as "+string(c.Drop))
		default:
			note(c.Answered, c.Said, "engine", "answers: "+string(c.Outcome)+", and may be acknowledged")
		}
	}
	for _, d := range h.Dispatches {
		note(d.Moment, d.Heard.Said, "engine", "gives "+rules.Excerpt(d.Heard.Text())+" to the handler")
	}
	return notes
}

func describeHandover(step fake.Handover, profile *fake.Profile) string {
	event := fmt.Sprintf("event %d", step.Event)
	switch {
	case step.Forged && step.Stage == fake.Offered:
		return "a forged push reaches the webhook"
	case step.Forged:
		return map[bool]string{true: "the forged push is accepted", false: "the forged push is refused"}[step.Stage == fake.Acknowledged]
	case !step.Crossed():
		return fmt.Sprintf("the %s of %s is lost", step.Stage, event)
	case step.Stage == fake.Acknowledged:
		return "takes the ack of " + event + ", and will never offer it again"
	case step.Stage == fake.Missed:
		return fmt.Sprintf("has no ack of %s, for which it waits %s", event, profile.Inbound.Deadline)
	case step.Offers > 1:
		return fmt.Sprintf("offers %s again, by %s", event, step.Via)
	default:
		return fmt.Sprintf("offers %s, by %s", event, step.Via)
	}
}
