package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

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

const answerAbove = "The answer to %s stands above that to %s, which was written first."

// overtakes reports whether two questions that waited behind a slow answer were answered the wrong way round.
func (w *watch) overtakes(e, before *crashsim.Exchange) bool {
	offers := w.handovers(e, fake.Offered)
	if before.Step == 0 || len(w.Plan.Faults) == 0 || e.Chat != before.Chat || len(e.Answer) == 0 || len(before.Answer) == 0 || len(offers) == 0 {
		return false
	}
	// Pushes that are open at once may reach the bot in any order.
	toldInOrder := offers[0].Via != fake.ViaWebhook || w.ackBefore(before, offers[0].Seq) > 0
	return toldInOrder && e.Answer[0].Serial < before.Answer[0].Serial
}

var botOrder = forBots(deliveryOrder,
	"the pieces of an answer, and the answers in one chat, appear in order",
	"Handle one message of a chat at a time, oldest first, and wait for the answer to each post before the next.",
	func(w *watch) {
		exchanges := w.exchanges()
		for i, e := range exchanges {
			if e.Early != nil && e.Extra == 0 && len(w.Stops) == 0 {
				w.because(sideBySide, w.seqsOf(e.Early, e.Late)...).report("The user saw %s before %s.", Excerpt(e.Early.Text), Excerpt(e.Late.Text))
			}
			if i > 0 && w.overtakes(e, exchanges[i-1]) {
				w.because("the messages that wait in a chat are not taken oldest first", w.seqsOf(e.Answer[0], exchanges[i-1].Answer[0])...).
					report(answerAbove, Excerpt(e.Text), Excerpt(exchanges[i-1].Text))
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
						report(answerAbove, Excerpt(next.Text), Excerpt(e.Text))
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
			// Until the answer is known to have landed, the preview may be all that the user has.
			unsure := w.mustChoose(e) && e.Extra == 0 && slices.ContainsFunc(e.Answer, func(m *fake.Message) bool { return !w.madeBy(m).Acknowledged() })
			if left := w.orphans(e); len(left) > 0 && e.Missing == 0 && !unsure {
				w.because(cause, w.seqsOf(append(left, e.Answer...)...)...).report("%s still stands beside the answer.", Excerpt(left[0].Text))
			}
		}
	})

// orphans lists the previews that are left, and whose id the bot was given.
func (w *watch) orphans(e *crashsim.Exchange) []*fake.Message {
	return filter(e.Drafts, func(m *fake.Message) bool { return w.madeBy(m).Acknowledged() })
}
