package rules

import (
	"fmt"
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// forBots gives a rule as it reads from outside, where there is no engine to leave anything to.
func forBots(rule *Rule, promise, fix string, check func(*watch)) *Rule {
	return &Rule{ID: rule.ID, Promise: promise, Symptom: rule.Symptom, Fix: fix, check: func(q *inquiry) { check(&watch{q, q.Outside}) }}
}

// ForBots lists the rules that a whole bot is held to, causes before their effects.
func ForBots() []*Rule {
	return []*Rule{
		botSelfEcho, botNoLoop, botSettles, botNoStorm, botRetryAfter, botTarget,
		botInboundNoLoss, botNoLoss, botOnce, botNoDuplicate, botOrder, botThread, botNoOrphan, botNoLeak,
	}
}

// FindForBots looks one of those up by id, or returns nil.
func FindForBots(id string) *Rule { return find(ForBots(), id) }

// watch is the history of a whole bot.
type watch struct {
	*inquiry
	*crashsim.Outside
}

func judgeBot(h *crashsim.History) Verdict {
	if h.Outside.Unseen != "" {
		return Verdict{Skipped: h.Outside.Unseen}
	}
	w := &watch{&inquiry{History: h}, h.Outside}
	for _, w.rule = range ForBots() {
		w.rule.check(w.inquiry)
	}
	gap := slices.IndexFunc(w.Gaps, func(endpoint string) bool { return !slices.Contains(w.Habit.Gaps, endpoint) })
	switch failed := len(w.verdict.Violations) > 0; {
	case failed && gap >= 0:
		return Verdict{Inconclusive: fmt.Sprintf("conform's fake of %s does not model %s, which the bot called; that is a gap in conform", h.Profile.Title, w.Gaps[gap])}
	case !failed && len(h.Unfired) > 0 && w.aimsAtPreview():
		return Verdict{Skipped: "the answer took fewer writes than in the clean run"}
	case !failed && len(h.Unfired) > 0:
		return Verdict{Inconclusive: h.Unfired[0] + " never fired: the bot took another path than in the clean run"}
	}
	w.verdict.Hasty = w.Hasty && h.Ending == crashsim.Deaf
	for _, e := range w.exchanges() {
		w.verdict.Hasty = w.verdict.Hasty || w.Hasty && (w.owed(e) || w.nudgeOf(e) != nil || e.Missing == 0 && len(w.orphans(e)) > 0)
		outcome := Outcome{Kind: lifecycle.UnitText, InDoubt: w.inDoubt(e), Copies: e.Extra}
		outcome.Parked, outcome.LostPreview = outcome.InDoubt && w.lost(e), len(e.Drafts) > len(w.orphans(e))
		w.verdict.Sends = append(w.verdict.Sends, outcome)
	}
	return w.verdict
}

// exchanges leaves out what two copies said, and what was never seen to its end.
func (w *watch) exchanges() []*crashsim.Exchange {
	if len(w.Bots) > 1 || w.Waited == 0 || w.Ending == crashsim.Endless {
		return nil
	}
	return w.Exchanges
}

// ExactlyOnce reports whether a bot on a platform can learn what became of a post of that kind.
func ExactlyOnce(profile *fake.Profile, kind fake.Kind) bool {
	return profile.IdempotencyKeys || profile.Kinds[kind].Findable
}

func (w *watch) mustChoose(e *crashsim.Exchange) bool { return !ExactlyOnce(w.Profile, e.Usual.Kind) }

func (w *watch) writesIn(e *crashsim.Exchange) (found []*fake.Request) {
	for i, r := range w.Ledger.Requests {
		if r.Chat == e.Chat && r.Effect.Writes() {
			found = append(found, &w.Ledger.Requests[i])
		}
	}
	return found
}

func (w *watch) failedWrites(e *crashsim.Exchange) []*fake.Request {
	return filter(w.writesIn(e), func(r *fake.Request) bool { return !r.Acknowledged() })
}

// unmended lists the failed writes that the bot has not made again with success.
func (w *watch) unmended(e *crashsim.Exchange) []*fake.Request {
	return filter(w.failedWrites(e), func(r *fake.Request) bool {
		return r.Fault == "" || !slices.ContainsFunc(w.writesIn(e), func(later *fake.Request) bool {
			return later.Seq > r.Seq && later.Acknowledged() && later.Effect == r.Effect && later.Text == r.Text
		})
	})
}

// doubtful lists the posts of which the bot cannot tell whether they landed.
func (w *watch) doubtful(e *crashsim.Exchange) []*fake.Request {
	return filter(w.failedWrites(e), func(r *fake.Request) bool {
		return r.Effect == fake.Post && r.Fault != "" && r.Fault != fake.Throttle && (r.Fault != fake.NativeError || r.Refusal.Ambiguous)
	})
}

// inDoubt reports whether the bot may have had a post on its way, and no word of it.
func (w *watch) inDoubt(e *crashsim.Exchange) bool {
	// A frozen world keeps no record, and a line that is never answered leaves none with its writer.
	frozen := slices.ContainsFunc(w.Ledger.Handovers, func(h fake.Handover) bool { return h.Fault == fake.FreezeAfter || h.Fault == fake.FreezeBefore })
	unanswered := w.Profile.Wire == fake.UnansweredLines && w.troubled()
	// Its client may have queued the post behind another chat's, which is held.
	queued := slices.ContainsFunc(w.Ledger.Requests, func(r fake.Request) bool { return r.Effect == fake.Post && r.Fault == fake.Swallow })
	return len(w.doubtful(e)) > 0 || frozen || unanswered || queued
}

func (w *watch) handovers(e *crashsim.Exchange, stage fake.Stage) (found []fake.Handover) {
	return filter(w.Ledger.Handovers, func(h fake.Handover) bool { return h.Label == e.Label && h.Stage == stage && h.Crossed() })
}

// stopAfter is the first kill or exit that followed a question, or 0.
func (w *watch) stopAfter(e *crashsim.Exchange) int {
	for _, stop := range w.Stops {
		if stop.Seq > e.Moment.Seq {
			return stop.Seq
		}
	}
	return 0
}

// ackBefore is the question's acknowledgement if that came before a moment, or 0.
func (w *watch) ackBefore(e *crashsim.Exchange, seq int) int {
	if acks := w.handovers(e, fake.Acknowledged); len(acks) > 0 && acks[0].Seq < seq {
		return acks[0].Seq
	}
	return 0
}

// madeBy is the request that posted a message.
func (w *watch) madeBy(m *fake.Message) *fake.Request {
	i := slices.IndexFunc(w.Ledger.Requests, func(r fake.Request) bool { return slices.Contains(r.Messages, m.Serial) })
	if i < 0 {
		return &fake.Request{}
	}
	return &w.Ledger.Requests[i]
}

func (w *watch) seqsOf(messages ...*fake.Message) (seqs []int) {
	for _, m := range messages {
		seqs = append(seqs, w.madeBy(m).Seq)
	}
	return seqs
}

// aimsAtPreview reports whether the trouble is at a write that timing may do away with.
func (w *watch) aimsAtPreview() bool {
	later := func(at crashsim.Point) bool { return at.Request != "" && (at.Request != fake.Post || at.Nth > 1) }
	return slices.ContainsFunc(w.Plan.Faults, func(f crashsim.Fault) bool { return later(f.At) }) ||
		slices.ContainsFunc(w.Plan.Crashes, func(c crashsim.Crash) bool { return later(c.At) })
}

func (w *watch) crashesAt(op crashsim.Op) bool {
	return slices.ContainsFunc(w.Plan.Crashes, func(c crashsim.Crash) bool { return c.At.Op == op })
}
