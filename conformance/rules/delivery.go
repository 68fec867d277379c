package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

var noLoss = &Rule{
	ID:      "delivery.no-loss",
	Promise: "all that is reported sent is visible, and a message fails only for trouble that was not the adapter's own",
	Symptom: "A message, or part of one, never arrives.",
	Cause:   "An error answer is taken for success, or the adapter builds a request that the platform refuses.",
	Fix:     "Report success only on the platform's own word, and keep every request within its limits and markup rules.",
	check: func(q *inquiry) {
		for _, s := range q.shown() {
			if missing := q.missing(s); s.whole() && len(missing) > 0 {
				q.reportMissing(s, missing)
			}
			if s.Intent.Parked && len(q.Kills) > 0 {
				continue
			}
			givenUp := s.givenUp()
			for _, c := range givenUp {
				q.checkGivenUp(s, c)
			}
			if s.Intent.Status == lifecycle.StatusFailed && len(givenUp) == 0 && s.Live == nil && s.Do != crashsim.Deliver {
				q.because("render returns too few units").report("The message failed: %s.", s.Intent.Failure.Message)
			}
		}
	},
}

const closedEarly = "the engine closes an intent before it has a receipt"

// closedEarly reports whether the intent counts as sent, though the engine never had the answer
// to its last call.
func (s *send) closedEarly() bool {
	if len(s.calls) == 0 {
		return s.Live == nil
	}
	last := s.calls[len(s.calls)-1]
	return s.Do != crashsim.Deliver && (last.Op == crashsim.OpRender || last.Op == crashsim.OpSend && last.Lost)
}

func (q *inquiry) reportMissing(s *send, missing []token) {
	cause, evidence := "the adapter drops content without asking the platform, or the platform cuts it", append(seqsOf(s.posts), s.lastSeq())
	if slices.ContainsFunc(s.calls, func(c *crashsim.Call) bool { return c.Finding == lifecycle.FoundSent }) {
		cause = "reconcile says sent when only part of a unit has landed, or the adapter drops content"
	}
	if c := s.falseSuccess(); c != nil {
		cause, evidence = "send reports success after a request that failed", []int{lastFailure(c).Seq, c.End.Seq}
	} else if s.closedEarly() {
		cause = closedEarly
	}
	q.because(cause, evidence...).report("The message was reported sent, but %s is not in the chat (%d of %d pieces are missing).",
		missing[0], len(missing), len(s.asked))
}

func (q *inquiry) checkGivenUp(s *send, c *crashsim.Call) {
	failure, failed := lifecycle.FailureOf(c.Err), lastFailure(c)
	switch {
	case failed != nil && failed.Fault != "" || q.portClosed(c):
		if passes := failed == nil || passing(classOf(failed)); passes && !s.Intent.Parked && c.Op != crashsim.OpDeliver {
			cause := "the adapter gives up on trouble that would have passed"
			if failure.Kind.Retryable() && s.sent() {
				cause = closedEarly
			}
			q.because(cause, c.End.Seq).report("The message was dropped as %s.", failure.Kind)
		}
	case failed == nil && slices.ContainsFunc(c.Requests, refusedByPlan):
		// It sent the later chunks, and then reported the one that the plan had refused.
	case s.Route.Reply == crashsim.ReplyToDeleted && (failed == nil || classOf(failed) == fake.NotFound):
	case q.mayRefuse(s) && (failed == nil || classOf(failed) == fake.InvalidPayload):
	case failed != nil && slices.ContainsFunc(q.postsOf(c), func(p *post) bool { return !p.request.Acknowledged() }):
		if missing := q.missing(s); len(missing) > 0 && !s.Intent.Parked {
			q.because("the adapter or its SDK repeats a request that had landed, and gives up when that is refused", failed.Seq, c.End.Seq).
				report("The message failed, and %s never arrived.", missing[0])
		}
	case failed != nil && slices.ContainsFunc(c.Requests, func(r *fake.Request) bool { return writes(r) && r.Fault != "" && !r.Applied }):
		q.because("the adapter goes on after a request that failed, and the next is refused", failed.Seq, c.End.Seq).
			report("A valid message was lost: %s answered %s with %s.", q.Profile.Title, failed.Endpoint, describeFailure(failed))
	case failed != nil:
		q.because("the adapter builds a request that the platform refuses ("+failed.Refusal.Name+")", failed.Seq, c.End.Seq).
			report("A valid message was lost: %s answered %s with %s.", q.Profile.Title, failed.Endpoint, describeFailure(failed))
	case !s.Intent.Parked || q.lostAnswers(s) == 0:
		q.because("the adapter fails by itself, on a healthy platform", c.End.Seq).report("A valid message was lost: %s failed with %.200q.", c.Op, failure.Error())
	}
}

var noDuplicate = &Rule{
	ID:      "delivery.no-duplicate",
	Promise: "nothing is visible more often than it was asked for",
	Symptom: "The same message, or the same part of a long one, shows twice.",
	Cause:   "The adapter or its SDK sends a request again after a lost answer or a server error.",
	Fix:     "Turn off retries of writes in the SDK, report sent: maybe when an answer is lost, and never send again what is in landed.",
	check: func(q *inquiry) {
		for _, s := range q.shown() {
			if s.extra <= q.copiesAllowed(s) {
				continue
			}
			copies := s.postsWith(s.repeated)
			cause := q.causeOfCopy(copies)
			// How long a platform keeps its keys is seldom in its specification.
			q.because(cause, seqsOf(copies)...).warnIf(cause == noKeyWindow).
				report("The user saw %s %d times, where %d was asked for.", copies[0], len(copies), s.wanted[s.repeated])
		}
	},
}

const noKeyWindow = "the platform forgets keys in the end, and no delivery.idempotencyWindowMs is declared"

func (q *inquiry) causeOfCopy(copies []*post) string {
	delivery := q.declared.Delivery
	for i, again := range copies[1:] {
		switch first := copies[i]; {
		case first.call == nil || again.call == nil:
			return "the adapter posts in the background, after its call has returned"
		case first.call == again.call && !first.request.Acknowledged():
			return "the adapter or its SDK retries a request that may have landed"
		case first.call == again.call || first.call.Place != again.call.Place:
		case first.request.Key != "" && first.request.Key == again.request.Key:
			if delivery.IdempotencyWindowMs == 0 {
				return noKeyWindow
			}
			return "the platform forgets a key sooner than delivery.idempotencyWindowMs says"
		case first.amongParts(again.call.Landed):
			return "send repeats a part that is listed in landed"
		case delivery.IdempotencyKey && !q.Profile.IdempotencyKeys && !q.Plan.WithoutKeys:
			return "delivery.idempotencyKey is declared, and " + q.Profile.Title + " has no keys, so nothing stops a repeat"
		case !delivery.IdempotencyKey && !delivery.Reconcile && !delivery.ReplayUnknown && (first.call.Lost || first.call.Err == nil || lifecycle.FailureOf(first.call.Err).Sent != lifecycle.SentNo):
			return "the engine sends a unit again that may have landed, with no key and no look-up"
		default:
			return "what the adapter declared or answered let the engine send a unit again"
		}
	}
	return "the adapter puts the same content in two messages"
}
