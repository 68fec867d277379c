package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
)

// Rule is one promise that an adapter must keep.
type Rule struct {
	// ID is public and stable.
	ID string
	// Promise is what holds, Symptom what a user sees if it does not, and Cause and
	// Fix the usual ones.
	Promise, Symptom, Cause, Fix string
	// Should makes every violation a warning.
	Should bool

	check func(*inquiry)
}

// All lists the rules, causes before their effects, so the first that a case
// breaks is the one to mend.
func All() []*Rule {
	return []*Rule{
		protocolValid,
		inboundAuthentic, inboundNormalized, inboundOnce, originSelfEcho,
		originVisible, originRoundTrip, originEchoDropped, originTagNotText,
		inboundNoLoss, inboundAckOrder,
		distinctKeys, stableKey, reconcileTruthful,
		fallbackOnlyOnRefusal, failureNotSent, fallbackComplete,
		liveNoGap, liveOneFinal,
		routingTarget, noDuplicate, deliveryOrder,
		failureKind, failureNoStorm, failureRetryAfter,
		contentStaysText, contentWhole, noLoss, deliverySettles,
		routingThread, routingReply, routingSilent,
		receiptReal, receiptComplete, receiptUsable, liveNoOrphan,
		secretNoLeak, contentChunks,
	}
}

// ByID lists the rules in order of id.
func ByID() []*Rule {
	return slices.SortedFunc(slices.Values(All()), func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
}

// Summary is the promise, and says so if breaking it only warns.
func (r *Rule) Summary() string {
	if r.Should {
		return r.Promise + " (a warning)"
	}
	return r.Promise
}

// Find looks a rule up by id, or returns nil.
func Find(id string) *Rule { return find(All(), id) }

func find(among []*Rule, id string) *Rule {
	for _, rule := range among {
		if rule.ID == id {
			return rule
		}
	}
	return nil
}

// Violation is one way in which a history breaks a rule.
type Violation struct {
	Rule *Rule
	// Cause is the likely cause. It is the same for every violation of its kind.
	Cause string
	// Message says what happened in this history.
	Message string
	// Evidence holds the Seq of the events that show it.
	Evidence []int
	// Warning marks one that does not fail the case.
	Warning bool
}

// Verdict is what one history shows.
type Verdict struct {
	// Violations and Warnings are in the order of All, with one for each cause.
	Violations, Warnings []Violation
	// Inconclusive, if set, says why the history shows nothing.
	Inconclusive string
	// Skipped, if set, says why a whole bot could not be put through the plan.
	Skipped string
	// Hasty says that a violation rests on its silence, which a second run would wait out for longer.
	Hasty bool
	// Sends describes each message that the plan sent durably.
	Sends []Outcome
}

// Terms says what a history is judged on, beside the platform's profile.
type Terms struct {
	// Bridged says that a bridge words the adapter's errors. Its framework may have
	// no way to say what an error means, so "unknown" and "maybe" are no fault.
	Bridged bool
	// NotDriven holds the capabilities and inbound fields that the bridge cannot get at.
	NotDriven map[string]string
}

// Judge reads every rule over a history.
func Judge(history *crashsim.History, terms Terms) Verdict {
	if history.Outside != nil {
		return judgeBot(history)
	}
	if reason := flaw(history); reason != "" {
		return Verdict{Inconclusive: reason}
	}
	q := newInquiry(history, terms)
	for _, q.rule = range All() {
		q.rule.check(q)
	}
	if len(history.Unfired) > 0 && len(q.verdict.Violations) == 0 {
		return Verdict{Inconclusive: history.Unfired[0] + " never fired: the adapter took another path than in the run that showed that point"}
	}
	for _, s := range q.sends {
		if s.Do != crashsim.Deliver && s.Intent.ID != "" {
			q.verdict.Sends = append(q.verdict.Sends, q.outcome(s))
		}
	}
	return q.verdict
}

// flaw finds what keeps a history from being fair to the adapter.
func flaw(h *crashsim.History) string {
	for _, request := range h.Ledger.Requests {
		if request.Gap {
			return fmt.Sprintf("conform's fake of %s does not model what the adapter asked of %s; that is a gap in conform, not in the adapter",
				h.Profile.Title, request.Endpoint)
		}
	}
	if h.Ending == crashsim.Aborted || h.Ending == crashsim.CannotOpen && len(h.Kills) == 0 {
		return h.Reason
	}
	return ""
}

// finding is a violation in the making.
type finding struct {
	q        *inquiry
	cause    string
	evidence []int
	warning  bool
}

// because begins a violation of the rule being read.
func (q *inquiry) because(cause string, evidence ...int) finding {
	return finding{q, cause, evidence, q.rule.Should}
}

func (f finding) warnIf(warning bool) finding {
	f.warning = f.warning || warning
	return f
}

func (f finding) report(format string, args ...any) {
	list := &f.q.verdict.Violations
	if f.q.Plan.Crowd > 0 && !f.warning {
		// The same plan holds when it runs by itself.
		f.cause = "accounts that send at the same time share state, though maxAccounts allows that"
	}
	if f.warning {
		list = &f.q.verdict.Warnings
	}
	if !slices.ContainsFunc(*list, func(v Violation) bool { return v.Rule == f.q.rule && v.Cause == f.cause }) {
		*list = append(*list, Violation{f.q.rule, f.cause, fmt.Sprintf(format, args...), f.evidence, f.warning})
	}
}
