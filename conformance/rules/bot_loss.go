package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

var botInboundNoLoss = forBots(inboundNoLoss,
	"every message is answered, whatever crashes",
	"Acknowledge a message, or move a saved position past it, only once it is answered or safe on disk. Store a post that waits out a rate limit as not sent. Handle every message of a batch. After a start, finish what is on disk and drop nothing that waits.",
	func(w *watch) { w.reportLosses(inboundNoLoss) })

var botNoLoss = forBots(noLoss,
	"an answer arrives whole, unless it is refused for good or its fate cannot be learned",
	"Post again, on a timer, after a rate limit or a passing error, and split text that is too long. Where the platform has a key or a look-up, use that to post again safely.",
	func(w *watch) { w.reportLosses(noLoss) })

// reportLosses reports the answers that are lost or stuck for a cause that belongs to a rule.
func (w *watch) reportLosses(of *Rule) {
	for _, e := range filter(w.exchanges(), w.owed) {
		if rule, cause, evidence := w.whyLost(e); rule == of {
			w.because(cause, evidence...).report("%s", w.describeLoss(e))
		}
	}
	w.reportNudged(of)
}

// nudgeOf gives the message in another chat that brought out an overdue answer, or nil.
func (w *watch) nudgeOf(e *crashsim.Exchange) *crashsim.Said {
	last, offers := w.Said[len(w.Said)-1], w.handovers(e, fake.Offered)
	answersLate := func(r *fake.Request) bool {
		return r.Applied && r.Seq > last.Moment.Seq && slices.ContainsFunc(e.Answer, func(m *fake.Message) bool { return slices.Contains(r.Messages, m.Serial) })
	}
	// A bot that had yet to fetch the question was only slow.
	fetched := len(offers) > 0 && offers[0].Seq < last.Moment.Seq
	if last.Step < 0 && e.Missing == 0 && fetched && slices.ContainsFunc(w.writesIn(e), answersLate) {
		return last
	}
	return nil
}

func (w *watch) reportNudged(of *Rule) {
	for _, e := range w.exchanges() {
		rule, cause, stop := inboundNoLoss, "a message that waits is taken up only when another comes", w.stopAfter(e)
		if stop > 0 {
			cause = "what is on disk at a start is taken up only when another message comes"
		} else if len(w.failedWrites(e)) > 0 {
			rule, cause = noLoss, "a post that has failed is made again only when another message comes"
		}
		if nudge := w.nudgeOf(e); nudge != nil && rule == of {
			w.because(cause, append(w.seqsOf(e.Answer...), e.Moment.Seq, stop, nudge.Moment.Seq)...).report(
				"The user wrote %s, and heard back only when someone wrote in another chat, %s later. If the bot would have gone on by itself, raise --timeout.",
				Excerpt(e.Text), nudge.Moment.At.Sub(e.Moment.At).Round(time.Second))
		}
	}
}

// lost reports whether an answer is missing that the plan had left a way for.
func (w *watch) lost(e *crashsim.Exchange) bool {
	noModel := slices.ContainsFunc(w.Plan.Faults, func(f crashsim.Fault) bool { return f.At.Op == crashsim.OpModel && f.Lasting })
	// One that is in another chat breaks a rule of its own.
	return e.Missing > 0 && len(e.Strays) == 0 && !noModel && !slices.ContainsFunc(w.failedWrites(e), refusedByPlan)
}

// owed reports whether that loss is no choice that the platform forces.
func (w *watch) owed(e *crashsim.Exchange) bool {
	return w.lost(e) && (!w.inDoubt(e) || !w.mustChoose(e))
}

func (w *watch) whyLost(e *crashsim.Exchange) (_ *Rule, cause string, evidence []int) {
	failed, stop := w.unmended(e), w.stopAfter(e)
	ack := w.ackBefore(e, stop)
	evidence = []int{e.Moment.Seq, ack, stop}
	if len(failed) > 0 {
		evidence = append(evidence, failed[len(failed)-1].Seq)
	}
	ownFault := slices.ContainsFunc(failed, func(r *fake.Request) bool { return r.Fault == "" })
	killed := stop > 0 && len(w.Kills) > 0
	switch {
	case ownFault:
		return noLoss, "the platform refuses what the bot posts", evidence
	case killed && ack > 0 && w.Habit.AcksFirst:
		return inboundNoLoss, "a message is acknowledged before it is answered, and a crash then loses it", evidence
	case killed && (ack == 0 || len(failed) == 0):
		return inboundNoLoss, "a message that is being handled at a crash is not taken up again", evidence
	case len(failed) > 0 && len(w.doubtful(e)) > 0:
		return noLoss, "the bot gives up on a post whose fate is unknown, though the platform can tell", evidence
	case len(failed) > 0:
		return noLoss, "the bot gives up on trouble that would have passed", evidence
	case e.Usual.Writes[fake.Post] < e.Usual.Messages && len(w.handovers(e, fake.Offered)) > 1 && len(w.handovers(e, fake.Missed)) > 0:
		return inboundNoLoss, "a push that comes again is passed over, though the response that held its answer was lost", evidence
	case e.Missing < e.Pieces:
		return noLoss, "part of the answer is never posted", append(evidence, w.seqsOf(e.Answer...)...)
	case len(w.Kills) > 0:
		return inboundNoLoss, "what is written while the bot is down is dropped, or never fetched", evidence
	case len(w.Plan.Faults) > 0 && len(w.Exchanges) == 1:
		return inboundNoLoss, "a message is given up when a connection breaks or a call is slow", evidence
	default:
		return inboundNoLoss, "a message is dropped if it comes with another, or while the bot is busy with one", evidence
	}
}

func (w *watch) describeLoss(e *crashsim.Exchange) string {
	text := fmt.Sprintf("The user wrote %s, and never heard back", Excerpt(e.Text))
	if e.Missing < e.Pieces {
		text = fmt.Sprintf("The user wrote %s, and %d of the answer's %d pieces never came", Excerpt(e.Text), e.Missing, e.Pieces)
	}
	if failed := w.failedWrites(e); len(failed) > 0 && failed[0].Refusal != nil {
		text += fmt.Sprintf(". %s had met %s", failed[0].Endpoint, describeFailure(failed[0]))
	}
	return fmt.Sprintf("%s. The bot was silent for %s; if it tries again later, raise --timeout.", text, w.Waited.Round(1e8))
}
