package reports_test

import (
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/reports"
)

// trickery is text that means something to a terminal, XML, Markdown or GitHub.
const trickery = "::error::x ##[error]y\r\n::stop-commands::z\n\x00\x1b[2J\ufffe\xff ]]> </details><img src=x> ` `` \n```\n" +
	"@octocat #1 :tada: [a](https://example.com) www.example.com | **b** &amp; %0A::warning::w"

func written(write func(io.Writer, *reports.Report) error, report *reports.Report) string {
	GinkgoHelper()
	var out strings.Builder
	Expect(write(&out, report)).To(Succeed())
	return out.String()
}

// excusedRun passes, with a failure that its baseline knows.
func excusedRun() *reports.Report {
	r, f := certified(), duplicate()
	f.Known, f.Excuse = true, "the SDK retries until version 3"
	r.Summary.Known, r.Failures, r.Warnings = f.Count, []reports.Finding{f}, []reports.Finding{warning()}
	r.Cases = []reports.Case{
		{ID: "send/short/direct/clean", Status: reports.Passed},
		{ID: f.Case, Status: reports.Known, Violations: []reports.Violation{f.Violation}},
	}
	r.Gate = &reports.Gate{Baseline: "baseline.json", Required: []string{"text=at-most-once"}}
	return r
}

// staleRun fails with no case that fails.
func staleRun() *reports.Report {
	r := excusedRun()
	r.Verdict, r.Gate.Update = reports.Broken, "conform run ./pocket --baseline baseline.json --update-baseline"
	r.Gate.Changes = []reports.Change{
		{Kind: reports.Mended, Subject: "receipt.complete", Text: "receipt.complete no longer fails for a dropped part.", Fails: true},
		{Kind: reports.Mended, Subject: "receipt.complete", Text: "receipt.complete no longer fails for a file.", Fails: true},
		{Kind: reports.Gain, Subject: "cards", Text: "cards is now proven."},
	}
	return r
}

func regressedRun() *reports.Report {
	r := broken()
	r.Gate = &reports.Gate{Baseline: "baseline.json", Changes: []reports.Change{
		{Kind: reports.NewFailure, Subject: "delivery.no-duplicate", Text: "delivery.no-duplicate fails in 38 cases.", Fails: true},
		{Kind: reports.WeakerGuarantee, Subject: "text", Text: "text was exactly-once, and is none.", Fails: true},
	}}
	r.Cases = append(r.Cases,
		reports.Case{ID: "send/long/direct/close-after@post.u0.a1", Status: reports.Failed, Violations: []reports.Violation{duplicate().Violation}},
		reports.Case{ID: doubt().Case, Status: reports.Inconclusive, Reason: doubt().Message})
	return r
}

func comparedRun(verdict reports.Verdict, state reports.ConditionState) *reports.Report {
	r := partial()
	condition := reports.Condition{ID: "receipts", Promise: "both paths give the same receipt", State: state, Evidence: "40 cases were compared"}
	if state == reports.Unmet {
		condition.Differences = []reports.Difference{{
			Case: "send/long/direct", Count: 3, What: "the receipt lacks a part", Left: []string{"m1", "m2"}, Right: []string{"m1"}, Fix: "Return every part.",
		}}
	}
	r.Verdict, r.Parity = verdict, &reports.Parity{Left: "direct", Right: "durable", Answer: "The answer, in a sentence.", Conditions: []reports.Condition{
		{ID: "requests", Promise: "both paths make the same requests", State: reports.Met, Evidence: "40 cases were compared"}, condition,
	}}
	return r
}

// trickyRun has text wherever an adapter or a baseline can put some.
func trickyRun(text string) *reports.Report {
	r := regressedRun()
	r.Certificate.Adapter, r.Certificate.AdapterVersion, r.Certificate.Gaps = text, text, []string{text}
	r.Gate.Baseline, r.Gate.Update, r.Gate.Changes[1].Text, r.Gate.Changes[1].Subject = text, text, text, text
	r.Failures = append(r.Failures, excusedRun().Failures...)
	for _, f := range []*reports.Finding{&r.Failures[0], &r.Failures[1], &r.Warnings[0], &r.Undecided[0]} {
		f.Message, f.Excuse, f.Replay, f.Log, f.Timeline = text, text, text, []string{text}, []reports.Event{{Text: text}}
	}
	for i := range r.Cases {
		r.Cases[i].Reason = text
	}
	r.Parity = comparedRun(reports.Broken, reports.Unmet).Parity
	r.Parity.Left, r.Parity.Answer, r.Parity.Conditions[1].Evidence, r.Parity.Conditions[1].Differences[0].Left[0] = text, text, text, text
	return r
}

// everyVerdict has each way in which a run ends.
func everyVerdict() []TableEntry {
	doubted := inconclusive()
	doubted.Verdict = reports.Certified
	return []TableEntry{
		Entry("a certified run", certified()),
		Entry("a known failure", excusedRun()),
		Entry("a pass in spite of a doubt", doubted),
		Entry("a broken rule", regressedRun()),
		Entry("a stale baseline", staleRun()),
		Entry("an inconclusive case", inconclusive()),
		Entry("no case", nothingRan()),
		Entry("only skipped cases", allSkipped()),
		Entry("parity", comparedRun(reports.Certified, reports.NotApplicable)),
		Entry("an unmet condition", comparedRun(reports.Broken, reports.Unmet)),
		Entry("a condition that was not measured", comparedRun(reports.NoVerdict, reports.NotMeasured)),
	}
}
