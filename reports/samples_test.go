package reports_test

import (
	"fmt"

	"github.com/conform/conform/reports"
)

const lostAnswer = "send/short/direct/close-after@post.u0.a1"

func certified() *reports.Report {
	const parked = "a send whose answer is lost is parked for an operator: Slack has no idempotency key, and a file cannot carry a key to find it by"
	return &reports.Report{
		SchemaVersion: reports.SchemaVersion, Verdict: reports.Certified,
		Summary: reports.Summary{Passed: 812, Skipped: 40},
		Stats:   reports.Stats{Cases: 812, Crashes: 530, Kills: 14, HeldMs: 2500, DurationMs: 3940},
		Certificate: reports.Certificate{
			Adapter: "pocket", AdapterVersion: "1.4.0", Platform: "slack", ConformVersion: "0.1.0", Seed: 1,
			Guarantee: reports.ExactlyOnce, Origin: "none",
			Kinds: []reports.KindGuarantee{
				{Kind: "text", Guarantee: reports.ExactlyOnce, Reason: "a send whose answer is lost is looked up, and sent again only if it is not there"},
				{Kind: "media", Guarantee: reports.AtMostOnce, Reason: parked},
				{Kind: "voice", Guarantee: reports.AtMostOnce, Reason: parked},
			},
			Capabilities: []reports.Capability{
				{Name: "text.chunking", State: reports.StateProven, PlatformAllows: true},
				{Name: "delivery.reconcile", State: reports.StateProven, PlatformAllows: true},
				{Name: "live.edit", State: reports.StateNotTested, PlatformAllows: true},
				{Name: "cards", State: reports.StateNotDeclared, PlatformAllows: true},
				{Name: "delivery.idempotencyKey", State: reports.StateNotDeclared},
				{Name: "origin", State: reports.StateNotTested, PlatformAllows: true, Reason: "its framework gives a handler only the text"},
				{Name: "inbound.sender.isBot", State: reports.StateNotTested, PlatformAllows: true, Reason: "its framework gives a handler only the text"},
			},
		},
	}
}

func partial() *reports.Report {
	r := certified()
	r.Certificate.Partial, r.Certificate.AdapterVersion, r.Certificate.Capabilities = true, "", nil
	r.Certificate.Kinds = []reports.KindGuarantee{{Kind: "text", Guarantee: reports.NotShown, Reason: "no case that ran lost the answer to such a send"}}
	r.Summary, r.Stats = reports.Summary{Passed: 1}, reports.Stats{Cases: 1, Kills: 1, DurationMs: 80}
	return r
}

func finding(caseID string, count int, violation reports.Violation) reports.Finding {
	return reports.Finding{Violation: violation, Case: caseID, Count: count, Replay: "conform replay ./pocket " + caseID}
}

func duplicate() reports.Finding {
	f := finding(lostAnswer, 38, reports.Violation{
		Rule: "delivery.no-duplicate", Message: `The user saw "pong" twice.`, Cause: "the adapter or its SDK retries a request that may have landed",
	})
	f.Promise = "nothing is visible more often than it was asked for"
	f.Fix = "Turn off retries of writes in the SDK, report sent: maybe when an answer is lost, and never send again what is in landed."
	f.Also = []reports.Violation{{Rule: "receipt.complete", Message: "The receipt lacks m1.", Cause: "a part was dropped"}}
	f.Log = []string{"retrying <chat.postMessage> in 1s"}
	f.Timeline = []reports.Event{
		{AtMs: 9, Actor: "engine", Text: "calls send for i1, unit 0, attempt 1"},
		{AtMs: 14, Actor: "platform", Text: `chat.postMessage: posts "pong" as 1798880802.019131; closes the connection before it answers`, Evidence: true},
		{AtMs: 1020, Actor: "platform", Text: `chat.postMessage: posts "pong" as 1798880803.350450`, Evidence: true},
		{AtMs: 3_601_400, Actor: "engine", Text: "marks i1 sent"},
	}
	return f
}

func warning() reports.Finding {
	f := finding("send/card/direct/clean", 2, reports.Violation{Rule: "content.card", Message: "The card has no fallback text.", Cause: "only blocks are sent"})
	f.Promise, f.Fix = "a card can be read in a notification", "Send the card's title as text too."
	return f
}

func doubt() reports.Finding {
	return finding("send/file/direct/clean", 3, reports.Violation{Message: "the fake does not model files.remote.add; that is a gap in conform"})
}

// broken sets every field of a report, somewhere.
func broken() *reports.Report {
	r, f := certified(), duplicate()
	r.Verdict, r.Certificate.Guarantee = reports.Broken, reports.None
	r.Summary = reports.Summary{Passed: 770, Failed: 38, Known: 1, Skipped: 40, Inconclusive: 3}
	r.Stats.PassedOnlyAlone = 2
	r.Certificate.Kinds = []reports.KindGuarantee{{Kind: "text", Guarantee: reports.None, Reason: "delivery.no-duplicate is broken", Copies: 1}}
	r.Certificate.Capabilities[1].State = reports.StateBroken
	r.Failures, r.Warnings, r.Undecided = []reports.Finding{f}, []reports.Finding{warning()}, []reports.Finding{doubt()}
	r.Cases = []reports.Case{
		{
			ID: lostAnswer, Status: reports.Failed, Violations: []reports.Violation{f.Violation, f.Also[0]},
			Warnings: []reports.Violation{warning().Violation}, Timeline: f.Timeline,
		},
		{ID: "send/voice/direct/clean", Status: reports.Skipped, Violations: []reports.Violation{}, Reason: "the adapter does not declare attachments.voice"},
	}
	return r
}

func manyFailures() *reports.Report {
	r := partial()
	r.Verdict, r.Summary, r.Stats.Cases = reports.Broken, reports.Summary{Failed: 6}, 6
	for i := range 6 {
		violation := reports.Violation{Rule: fmt.Sprint("family.promise-number-", i+1), Message: "It was not kept."}
		r.Failures = append(r.Failures, reports.Finding{Violation: violation, Promise: "it is kept", Case: fmt.Sprint("case/", i+1), Count: 1})
	}
	return r
}

func inconclusive() *reports.Report {
	r := partial()
	r.Verdict, r.Summary.Inconclusive, r.Stats.Cases, r.Undecided = reports.NoVerdict, 3, 4, []reports.Finding{doubt()}
	return r
}

func nothingRan() *reports.Report {
	return &reports.Report{Verdict: reports.NoVerdict, Certificate: certified().Certificate}
}

func allSkipped() *reports.Report {
	r := nothingRan()
	r.Summary.Skipped, r.Cases = 1, broken().Cases[1:]
	return r
}

func failedReplay() *reports.Report {
	r := broken()
	r.Cases = r.Cases[:1]
	return r
}

func passedReplay() *reports.Report {
	r := partial()
	r.Cases = []reports.Case{{ID: "send/short/direct/clean", Status: reports.Passed, Timeline: []reports.Event{
		{Actor: "engine", Text: "calls send for i1, unit 0, attempt 1"},
		{AtMs: 2, Actor: "platform", Text: `chat.postMessage: posts "pong" as m1`},
	}}}
	return r
}

func interrupted() *reports.Report {
	r := broken()
	r.Verdict, r.Interrupted, r.Warnings, r.Undecided = reports.NoVerdict, true, nil, nil
	return r
}
