package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

const ackedOnError = "a message is acknowledged although its inbound call failed"

var inboundNoLoss = &Rule{
	ID:      "inbound.no-loss",
	Promise: "every message that the platform offered is dispatched, whatever crashed, within what the ack policy promises",
	Symptom: "Someone writes to the bot, and never hears back.",
	Cause:   "An offset moves, a position is saved or an event is acknowledged before the engine has the message.",
	Fix:     "Acknowledge, or move a position, only once inbound has answered that event and all before it with no error. After a restart, go on from there.",
	check: func(q *inquiry) {
		if q.Ending == crashsim.Deaf {
			q.because("the adapter does not take events, or stops doing so", q.lastHandover()).
				report("The bot went deaf: %s. If it only pauses for longer than --timeout, raise that.", q.Reason)
		}
		troubled := q.troubled()
		if troubled && q.declared.Receive.AckPolicy.Kind == lifecycle.AckImmediate && !q.Profile.Inbound.Redelivers {
			return
		}
		for _, h := range filter(q.genuine(), q.missed) {
			cause, evidence := "the adapter does not pass this kind of message on", h.evidence()
			switch ack := h.earlyAck(); {
			case h.turnedAway():
				if cause = "a message whose inbound call failed is not passed on again"; ack != nil {
					cause, evidence = ackedOnError, append(evidence, ack.Seq)
				}
			case len(h.Files) > 0 && len(h.prompts) == 0:
				cause = "a file or an image with a caption is not passed on"
			case ack != nil && len(h.calls) == 0:
				cause, evidence = "the message is acknowledged or thrown away, and never passed on", append(evidence, ack.Seq)
			case ack != nil && len(q.Kills) > 0:
				cause, evidence = "the message is acknowledged before the engine has it, and a crash then loses it", append(evidence, ack.Seq)
			case len(h.prompts) > 0 && len(q.Kills) > 0:
				cause = "the adapter's position passes a message before the engine has it, or is not kept across a restart"
			case len(q.Kills) > 0:
				cause = "what is written around a restart is never fetched"
			case troubled:
				cause = "a message is not fetched again after its connection breaks"
			}
			q.because(cause, evidence...).warnIf(q.acksAtOnce() && len(q.Kills) > 0 || q.handlerFailed(h)).
				report("The user wrote %s, and the bot never answered.", h)
		}
	},
}

func (q *inquiry) lastHandover() int {
	if n := len(q.Ledger.Handovers); n > 0 {
		return q.Ledger.Handovers[n-1].Seq
	}
	return 0
}

var inboundOnce = &Rule{
	ID:      "inbound.once",
	Promise: "a redelivery is answered once, and two messages that only look alike are both answered",
	Symptom: "The bot answers twice, or ignores someone who says the same thing again.",
	Cause:   "The message's id is that of the delivery, or is made from its text; or an edit is passed on as a new message.",
	Fix:     "Give message.id the platform's id for the message, and pass repeats on: the engine drops them. Give an edit the class edit.",
	check: func(q *inquiry) {
		for _, h := range q.genuine() {
			fresh := filter(h.prompts, func(c *crashsim.Heard) bool { return c.Outcome == lifecycle.Dispatched })
			alike := slices.ContainsFunc(q.Said, func(other *crashsim.Said) bool { return other != h.Said && other.Text == h.Text && !h.FromBot })
			switch {
			case len(fresh) > 1 && fresh[0].Message.ID == fresh[1].Message.ID && fresh[0].Message.Target.ID == fresh[1].Message.Target.ID:
				q.because("the engine's record of a message is lost", h.evidence()...).report("%s was handled twice.", h)
			case len(fresh) > 1:
				q.because("one message is passed on under two ids", h.evidence()...).
					report("%s was handled twice, as %s and as %s.", h, Excerpt(fresh[0].Message.ID), Excerpt(fresh[1].Message.ID))
			case q.missed(h) && (alike || slices.ContainsFunc(h.prompts, func(c *crashsim.Heard) bool { return c.Outcome == lifecycle.Duplicate })):
				q.because("a message is taken for a repeat of another", h.evidence()...).report("%s was new, and was never handled.", h)
			}
		}
		for _, d := range q.Dispatches {
			if q.isOld(d.Heard) && !q.Profile.Inbound.Acknowledged {
				q.because("history from before the first start is passed on as new", d.Heard.Start.Seq).warnIf(true).
					report("%s was written before the bot first ran.", Excerpt(d.Heard.Text()))
			}
		}
	},
}

func (q *inquiry) isOld(c *crashsim.Heard) bool {
	return c.Said == nil && slices.ContainsFunc(q.Ledger.Messages, func(m fake.Message) bool {
		return m.ID == c.Message.ID && m.Chat == c.Message.Target.ID && m.SentAt.Before(q.Calls[0].Start.At)
	})
}

var inboundAckOrder = &Rule{
	ID:      "inbound.ack-order",
	Promise: "no ack or offset passes a message before the policy allows, and none misses the platform's deadline",
	Symptom: "A crash loses a message; or the platform sends events again and again, and gives up on the bot.",
	Cause:   "The SDK acknowledges on receipt, the offset follows the latest update and not the earliest unsafe one, or a push waits for the handler.",
	Fix:     "Acknowledge every event when its inbound call is answered, and not before, nor after an error. Where pushes have a deadline, use the policy after-record.",
	check: func(q *inquiry) {
		for _, h := range q.genuine() {
			for _, c := range h.prompts {
				if c.Policy == lifecycle.AckImmediate && q.Profile.Inbound.Redelivers {
					q.because("the policy immediate is used where the platform redelivers", c.Start.Seq).warnIf(q.acksAtOnce()).
						report("%s would offer a message again after a crash, and immediate gives that up.", q.Profile.Title)
				}
			}
			if ack := h.earlyAck(); ack != nil && len(h.prompts) > 0 && !q.acksAtOnce() && (ack.Via != fake.ViaPoll || !q.Profile.Inbound.PollConsumes) {
				q.reportEarlyAck(h, ack)
			}
			for _, step := range h.handovers {
				if step.Stage == fake.Missed && h.says != nil && h.says.Think > 0 && len(h.prompts) > 0 && (h.permitted() == 0 || h.permitted() > step.Seq) {
					q.because("the ack policy holds a push until the handler is done", h.prompts[0].Start.Seq, step.Seq).
						report("%s waits %s for an acknowledgement, and %s kept it waiting for a handler that took %s.",
							q.Profile.Title, q.Profile.Inbound.Deadline, h.prompts[0].Policy, h.says.Think)
				}
			}
		}
		if offer := q.unacknowledged(); offer != nil && (q.NeverAcknowledged || q.Ending == crashsim.Endless && len(q.Heard) > len(q.Ledger.Messages)*stormSize) {
			q.because("an event is never acknowledged, or the offset stops short of it", offer.Seq).report("%s was left waiting for the acknowledgement of event %d.", q.Profile.Title, offer.Event)
		}
	},
}

func (q *inquiry) reportEarlyAck(h *hearing, ack *fake.Handover) {
	first, cause := h.prompts[0], "a message is acknowledged before its inbound call is answered"
	if first.DiskFailed && first.Answered.Seq < ack.Seq {
		// A framework may keep such a message in a store of its own, which its bridge cannot show.
		if cause = ackedOnError; q.handlerFailed(h) {
			return
		}
	}
	q.because(cause, ack.Seq, first.Start.Seq, h.permitted()).report("%s was told that %s is safe before the engine had said so.", q.Profile.Title, h)
}

func (q *inquiry) unacknowledged() *fake.Handover {
	for i, offer := range q.Ledger.Handovers {
		acknowledged := func(step fake.Handover) bool {
			return step.Stage == fake.Acknowledged && step.Crossed() && step.Account == offer.Account && step.Event == offer.Event
		}
		if offer.Stage == fake.Offered && !offer.Forged && !slices.ContainsFunc(q.Ledger.Handovers[i:], acknowledged) {
			return &q.Ledger.Handovers[i]
		}
	}
	return nil
}

var inboundAuthentic = &Rule{
	ID:      "inbound.authentic",
	Promise: "a webhook with a wrong signature is refused, and so is the replay of an old one",
	Symptom: "Anyone who knows the webhook's address can speak to the bot as anyone.",
	Cause:   "The signature or secret is not checked, or is checked only when it is there; or the time that it holds is not.",
	Fix:     "Check the platform's signature or secret on the raw body before anything else, and answer 401 without it. Refuse a signed time that is long past.",
	check: func(q *inquiry) {
		for _, h := range q.hearings {
			switch {
			case !h.Forged || len(h.calls) == 0:
			case h.says.Forged == fake.StaleProof:
				q.because("the age of a push's proof is not checked", h.evidence()...).warnIf(!q.Profile.Inbound.DateRequired).
					report("%s was replayed with a proof of a day ago, and it was passed on.", h)
			default:
				q.because("a push whose proof is "+string(h.says.Forged)+" is taken for the platform's", h.evidence()...).report("No one wrote %s, and it was passed on.", h)
			}
		}
	},
}
