package rules

import (
	"fmt"
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

var botInboundNoLoss = forBots(inboundNoLoss,
	"every message is answered, whatever crashes",
	"Acknowledge a message, or move a saved position past it, only once it is answered or safe on disk. Store a post that waits out a rate limit as not sent. After a start, finish what is on disk and drop nothing that waits.",
	func(w *watch) {
		for _, e := range filter(w.exchanges(), w.owed) {
			if rule, cause, evidence := w.whyLost(e); rule == inboundNoLoss {
				w.because(cause, evidence...).report("%s", w.describeLoss(e))
			}
		}
	})

var botNoLoss = forBots(noLoss,
	"an answer arrives whole, unless it is refused for good or its fate cannot be learned",
	"Post again after a rate limit or a passing error, and split text that is too long. Where the platform has a key or a look-up, use that to post again safely.",
	func(w *watch) {
		for _, e := range filter(w.exchanges(), w.owed) {
			if rule, cause, evidence := w.whyLost(e); rule == noLoss {
				w.because(cause, evidence...).report("%s", w.describeLoss(e))
			}
		}
	})

// lost reports whether an answer is missing that the plan had left a way for.
func (w *watch) lost(e *crashsim.Exchange) bool {
	noModel := slices.ContainsFunc(w.Plan.Faults, func(f crashsim.Fault) bool { return f.At.Op == crashsim.OpModel && f.Lasting })
	return e.Missing > 0 && !noModel && !slices.ContainsFunc(w.failedWrites(e), refusedByPlan)
}

// owed reports whether that loss is no choice that the platform forces.
func (w *watch) owed(e *crashsim.Exchange) bool {
	return w.lost(e) && (!w.inDoubt(e) || !w.mustChoose(e))
}

func (w *watch) whyLost(e *crashsim.Exchange) (_ *Rule, cause string, evidence []int) {
	failed, stop := w.failedWrites(e), w.stopAfter(e)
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
	case len(w.doubtful(e)) > 0:
		return noLoss, "the bot gives up on a post whose fate is unknown, though the platform can tell", evidence
	case len(failed) > 0:
		return noLoss, "the bot gives up on trouble that would have passed", evidence
	case e.Usual.Writes[fake.Post] < e.Usual.Messages && len(w.handovers(e, fake.Offered)) > 1 && len(w.handovers(e, fake.Missed)) > 0:
		return inboundNoLoss, "a push that comes again is passed over, though the response that held its answer was lost", evidence
	case e.Missing < e.Pieces:
		return noLoss, "part of the answer is never posted", append(evidence, w.seqsOf(e.Answer...)...)
	case len(w.Kills) > 0:
		return inboundNoLoss, "what is written while the bot is down is dropped, or never fetched", evidence
	case len(w.Plan.Faults) > 0:
		return inboundNoLoss, "a message is given up when a connection breaks or a call is slow", evidence
	default:
		return inboundNoLoss, "a message is dropped while the bot is busy with another", evidence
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

var botOnce = forBots(inboundOnce,
	"a message that comes again is answered once",
	"Keep the chat and id of each message that is handled, in the state folder, and pass over one that is there. Acknowledge a push before its deadline.",
	func(w *watch) { w.reportCopies(inboundOnce) })

var botNoDuplicate = forBots(noDuplicate,
	"an answer shows once or, where the platform cannot tell what has landed, once more for each time that is in doubt",
	"Give each post a key that is made from the message it answers, or look it up before posting again. Turn off the client's own retries, which do neither.",
	func(w *watch) { w.reportCopies(noDuplicate) })

func (w *watch) reportCopies(of *Rule) {
	for _, e := range w.exchanges() {
		if rule, cause := w.whyCopied(e); rule == of && e.Extra > w.allowedCopies(e) {
			w.because(cause, w.seqsOf(e.Copies...)...).report("The user saw %s %d times.", Excerpt(e.Copies[0].Text), len(e.Copies))
		}
		if repeated := repeatedIn(e.Answer); of == inboundOnce && repeated != nil && e.Extra == 0 && !w.troubled() {
			twice := len(filter(w.handovers(e, fake.Offered), func(h fake.Handover) bool { return h.Twin })) > 0
			w.because("every answer shows twice, as when two handlers take one message", w.seqsOf(e.Answer...)...).warnIf(!twice).
				report("The user saw %s twice.", Excerpt(repeated.Text))
		}
	}
}

func repeatedIn(messages []*fake.Message) *fake.Message {
	for i, m := range messages {
		if m.Text != "" && slices.ContainsFunc(messages[:i], func(other *fake.Message) bool { return other.Text == m.Text }) {
			return m
		}
	}
	return nil
}

// allowedCopies counts the times that the bot had to risk a copy, or else a loss.
func (w *watch) allowedCopies(e *crashsim.Exchange) int {
	if !w.mustChoose(e) {
		return 0
	}
	allowed := len(filter(w.doubtful(e), func(r *fake.Request) bool { return r.Applied }))
	if w.Profile.Wire == fake.UnansweredLines {
		allowed = len(w.Plan.Faults)
	}
	if w.stopAfter(e) > 0 && !w.crashesAt(crashsim.OpAnswer) {
		// A kill that also took a post's answer is one doubt, and not two.
		allowed = max(allowed, len(w.Stops))
	}
	return allowed
}

func (w *watch) whyCopied(e *crashsim.Exchange) (_ *Rule, cause string) {
	lostAnswer := slices.ContainsFunc(w.doubtful(e), func(r *fake.Request) bool { return r.Applied })
	switch stop := w.stopAfter(e); {
	case stop > 0 && w.crashesAt(crashsim.OpAnswer):
		return inboundOnce, "what was answered before a restart is answered again"
	case stop > 0:
		return noDuplicate, "an answer that had landed before a crash is posted again"
	case len(w.handovers(e, fake.Missed)) > 0 && slices.ContainsFunc(w.Plan.Faults, func(f crashsim.Fault) bool { return f.Wait > 0 }):
		return inboundOnce, "the acknowledgement misses its deadline, and the message is answered again when it comes again"
	case lostAnswer && (!w.mustChoose(e) || len(w.handovers(e, fake.Offered)) < 2):
		return noDuplicate, "the bot or its client retries a post that may have landed"
	case len(w.failedWrites(e)) > 0 && !lostAnswer:
		return noDuplicate, "when one post fails, those before it are made again"
	case len(w.handovers(e, fake.Offered)) > 1:
		return inboundOnce, "a message that the platform offers again is answered again"
	default:
		return noDuplicate, "the bot posts the same answer twice"
	}
}

var botOrder = forBots(deliveryOrder,
	"the pieces of an answer, and the answers in one chat, appear in order",
	"Handle one message of a chat at a time, and wait for the answer to each post before the next.",
	func(w *watch) {
		exchanges := w.exchanges()
		for i, e := range exchanges {
			if e.Early != nil && e.Extra == 0 && len(w.Stops) == 0 {
				w.because(sideBySide, w.seqsOf(e.Early, e.Late)...).report("The user saw %s before %s.", Excerpt(e.Early.Text), Excerpt(e.Late.Text))
			}
			held := slices.IndexFunc(e.Answer, func(m *fake.Message) bool { return w.madeBy(m).Fault == fake.Slow })
			if held < 0 {
				continue
			}
			// The post that was held up was the first to be made.
			late := e.Answer[held]
			if early := e.Answer[0]; held > 0 && e.Extra == 0 {
				w.because(sideBySide, w.seqsOf(early, late)...).report("The user saw %s before %s.", Excerpt(early.Text), Excerpt(late.Text))
			}
			for _, next := range exchanges[i+1:] {
				if len(next.Answer) > 0 && next.Chat == e.Chat && next.Answer[0].Serial < late.Serial {
					w.because("the messages of one chat are handled side by side", w.seqsOf(next.Answer[0], late)...).
						report("The answer to %s stands above that to %s, which was written first.", Excerpt(next.Text), Excerpt(e.Text))
				}
			}
		}
	})

var botNoOrphan = forBots(liveNoOrphan,
	"no preview is left beside the answer, unless its id was lost",
	"Keep a preview's id in the state folder until it is replaced or removed, and try a failed edit or delete again.",
	func(w *watch) {
		for _, e := range w.exchanges() {
			cause := "a preview is given up when a write to it fails"
			if w.stopAfter(e) > 0 {
				cause = "a preview is forgotten in a crash"
			}
			// Until the answer has landed, the preview is all that the user has.
			if left := w.orphans(e); len(left) > 0 && e.Missing == 0 {
				w.because(cause, w.seqsOf(append(left, e.Answer...)...)...).report("%s still stands beside the answer.", Excerpt(left[0].Text))
			}
		}
	})

// orphans lists the previews that are left, and whose id the bot was given.
func (w *watch) orphans(e *crashsim.Exchange) []*fake.Message {
	return filter(e.Drafts, func(m *fake.Message) bool { return w.madeBy(m).Acknowledged() })
}
