package rules

import (
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

const (
	// stormSize is above the ten retries of the most persistent SDKs.
	stormSize = 15
	// waitSlack forgives rounding in a wait that is reported as the time left.
	waitSlack = 50 * time.Millisecond
)

// eachFailedSend visits the sends that answered with a well-formed error.
func (q *inquiry) eachFailedSend(visit func(c *crashsim.Call, failure *lifecycle.Failure)) {
	for _, c := range q.answered(crashsim.OpSend) {
		if c.Err != nil && !isMalformed(c.Err) && !isUnsupported(c.Err) {
			visit(c, lifecycle.FailureOf(c.Err))
		}
	}
}

var failureKind = &Rule{
	ID:      "failure.kind",
	Promise: "no permanent error is called retryable, and no retryable one permanent",
	Symptom: "A message is dropped for a hiccup, or retried for ever and holds up its chat.",
	Cause:   "Errors are sorted by HTTP status alone, or all fall into one kind.",
	Fix:     "Map each of the platform's errors to its kind. A broken connection, a 5xx and a proxy's page are transient.",
	check: func(q *inquiry) {
		q.eachFailedSend(func(c *crashsim.Call, failure *lifecycle.Failure) {
			class, met, evidence := fake.Transient, "a closed port", []int{c.End.Seq}
			if failed := lastFailure(c); failed != nil {
				class, met, evidence = classOf(failed), describeFailure(failed), append(evidence, failed.Seq)
			} else if !q.portClosed(c) {
				return
			}
			want, got := lifecycle.FailureKind(class), failure.Kind
			if got == want || got == lifecycle.KindUnknown && (want == lifecycle.KindTransient || q.Bridged) {
				return
			}
			contradicts := want.Permanent() && got.Retryable() || want.Retryable() && got.Permanent()
			q.because("an error of kind "+string(want)+" is reported as "+string(got), evidence...).warnIf(!contradicts).
				report("send met %s, which is %s, and reported %s.", met, want, got)
		})
		for _, c := range q.Calls {
			q.checkKindOfChange(c)
		}
	},
}

// checkKindOfChange looks only for a passing fault that an edit, a delete or a stream calls
// permanent. Their refusals are too varied to be judged by kind.
func (q *inquiry) checkKindOfChange(c *crashsim.Call) {
	if c.Err == nil || len(c.Requests) == 0 || c.Op == crashsim.OpSend || c.Op == crashsim.OpDeliver || c.Op == crashsim.OpReconcile {
		return
	}
	last, kind := c.Requests[len(c.Requests)-1], lifecycle.FailureOf(c.Err).Kind
	if last.Fault != "" && passing(classOf(last)) && kind.Permanent() {
		q.because(string(c.Op)+" reports an error that would pass as "+string(kind), last.Seq, c.End.Seq).
			report("%s met %s, and reported %s.", c.Op, describeFailure(last), kind)
	}
}

var failureNotSent = &Rule{
	ID:      "failure.not-sent",
	Promise: "sent: no is true on the platform, and a definite refusal is not reported as maybe",
	Symptom: "A message shows twice after a network error, or waits for an operator after a plain refusal.",
	Cause:   "Every error is reported with the same value of sent.",
	Fix:     "Say no for a refusal by the platform or a failed dial, and maybe for a broken connection, a time-out or a 5xx. List what landed in parts.",
	check: func(q *inquiry) {
		q.eachFailedSend(func(c *crashsim.Call, failure *lifecycle.Failure) {
			unreported := filter(q.postsOf(c), func(p *post) bool { return !p.Deleted && !p.amongParts(c.Parts) })
			if failure.Sent == lifecycle.SentNo && len(unreported) > 0 {
				cause := "an error after which the request may have landed is reported as sent: no"
				if unreported[0].request.Acknowledged() {
					cause = "an error says sent: no, and leaves out the parts that landed before it"
				}
				q.because(cause, unreported[0].request.Seq, c.End.Seq).report("send said sent: no while %s was in the chat.", unreported[0])
			}
			failed := lastFailure(c)
			inDoubt := len(unreported) > 0 || slices.ContainsFunc(c.Requests, func(r *fake.Request) bool { return classOf(r) == fake.Transient })
			// A second attempt under one key may rightly speak for the first as well.
			if failure.Sent != lifecycle.SentNo && failed != nil && !inDoubt && q.lostAnswers(q.sendAt(c.Step)) == 0 && (c.Preview == 0 || c.Attempt == 1) && !q.portClosed(c) && !q.Bridged {
				q.because("a definite refusal is reported as sent: maybe", failed.Seq, c.End.Seq).
					report("%s refused the request with %s, and send said that it may have landed.", q.Profile.Title, describeFailure(failed))
			}
		})
	},
}

var failureRetryAfter = &Rule{
	ID:      "failure.retry-after",
	Promise: "the platform's wait is reported in full or waited out, and nothing is sent to that scope before it ends",
	Symptom: "The bot is limited for longer and longer, and answers are late or dropped.",
	Cause:   "The wait is ignored, capped, or read in the wrong unit.",
	Fix:     "Pass the platform's wait on as retryAfterMs, in milliseconds, and leave the waiting to the engine.",
	check: func(q *inquiry) {
		if q.Profile.WaitUnstated {
			return
		}
		for _, c := range q.Calls {
			limited := filter(c.Requests, func(r *fake.Request) bool { return r.Fault == fake.Throttle })
			if len(limited) == 0 {
				continue
			}
			if limit, later := limited[0], limited[min(len(limited), q.sideBySide(c, limited[0])):]; len(later) > 0 && later[0].Early {
				q.because("the adapter or its SDK retries before the wait is over", limit.Seq, later[0].Seq).
					report("%s asked for %s, and got the next request after %s.", q.Profile.Title, limit.Wait, later[0].At.Sub(limit.At).Round(time.Millisecond))
			}
		}
		for _, r := range q.Ledger.Requests {
			// Most pollers have a pause of their own, and a poll that is refused does no harm.
			if r.Effect == fake.Receive && r.Early {
				q.because("the poller does not keep to a rate limit's wait", r.Seq).warnIf(true).report("%s was polled again before its wait was over.", q.Profile.Title)
			}
		}
		if q.declared.Delivery.RetryAfter {
			q.eachFailedSend(q.checkReportedWait)
		}
	},
}

// sideBySide is how many requests like this one a call may have on their way at once,
// too late to be called back: one for each file.
func (q *inquiry) sideBySide(c *crashsim.Call, r *fake.Request) (count int) {
	for _, payload := range q.Plan.Steps[c.Step].Payloads {
		if r.Effect == fake.Upload {
			count += len(payload.Files)
		}
	}
	return max(count, 1)
}

func (q *inquiry) checkReportedWait(c *crashsim.Call, failure *lifecycle.Failure) {
	limit := lastFailure(c)
	if limit == nil || limit.Fault != fake.Throttle {
		return
	}
	reported := time.Duration(failure.RetryAfterMs) * time.Millisecond
	// A call that merely ran late has not waited on purpose, but the wait is over all the same.
	waited := c.End.At.Sub(limit.At)
	switch {
	case reported+waited+waitSlack < limit.Wait:
		q.because("retryAfterMs is missing or too small", limit.Seq, c.End.Seq).report("%s asked for %s, and send reported %s.", q.Profile.Title, limit.Wait, reported)
	case reported > 10*limit.Wait+time.Minute:
		q.because("retryAfterMs is far too large", limit.Seq, c.End.Seq).warnIf(true).report("%s asked for %s, and send reported %s.", q.Profile.Title, limit.Wait, reported)
	case failure.RetryScope == lifecycle.ScopeTarget && q.Profile.RateLimitPerAccount:
		q.because("a limit on the account is reported with retryScope: target", limit.Seq, c.End.Seq).
			report("%s limits the whole account, and send let its other chats go on.", q.Profile.Title)
	}
}

var failureNoStorm = &Rule{
	ID:      "failure.no-storm",
	Promise: "a failing call costs a bounded number of requests",
	Symptom: "An outage becomes a flood of requests, and the bot is limited or banned.",
	Cause:   "A retry loop inside the adapter has no bound.",
	Fix:     "Report the failure, and let the engine retry with its backoff.",
	check: func(q *inquiry) {
		for _, c := range q.Calls {
			// Asking for something that may not exist, as in a poll, is no failure.
			failed := filter(c.Requests, func(r *fake.Request) bool { return !r.Acknowledged() && (writes(r) || r.Fault != "") })
			if len(failed) > stormSize {
				q.because("a call retries without a bound", failed[0].Seq, failed[len(failed)-1].Seq).report("One %s made %d requests that failed.", c.Op, len(failed))
			}
		}
		if q.PolledTightly {
			q.because("the adapter polls in a tight loop").warnIf(true).
				report("It asked for events hundreds of times in a second, and got nothing new. Let the platform hold the poll, or pause between polls.")
		}
	},
}
