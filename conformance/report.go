package conformance

import (
	"encoding/json"
	"slices"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/reports"
)

func (s *survey) report() (*reports.Report, error) {
	e := s.evidence()
	report := e.report()
	if s.Shard.Count > 0 {
		// It is taken before the gate marks anything, since the merge may have another.
		carried, err := json.Marshal(e)
		if err != nil {
			return nil, err
		}
		report.Shard = &reports.Shard{Index: s.Shard.Index, Count: s.Shard.Count, Evidence: carried}
	}
	return report, s.Gate.hold(report, e.Records)
}

// interrupted reports the cases that ended, if any of them failed.
func (s *survey) interrupted() *reports.Report {
	s.results = slices.DeleteFunc(s.results, func(r *result) bool { return r.runs == 0 })
	e := s.evidence()
	e.partial = true
	report := e.report()
	if len(report.Failures) == 0 {
		return nil
	}
	report.Verdict, report.Interrupted = reports.NoVerdict, true
	return report
}

func (e *evidence) report() *reports.Report {
	report := &reports.Report{
		SchemaVersion: reports.SchemaVersion,
		Summary:       reports.Summary{Passed: e.Unlisted},
		Stats:         reports.Stats{Cases: e.Unlisted, Schedules: e.Unlisted, Crashes: e.UnlistedCrashes, Kills: e.Kills},
		Certificate:   e.certificate(),
		Failures:      failures(e.Records, e.replay),
		Warnings:      warnings(e.Records),
		Undecided:     undecided(e.Records),
		Cases:         casesOf(e.Records),
	}
	for _, r := range e.Records {
		r.count(report)
	}
	report.Verdict = verdictOf(report)
	return report
}

func verdictOf(report *reports.Report) reports.Verdict {
	switch summary := report.Summary; {
	case summary.Failed > 0, report.Gate != nil && slices.ContainsFunc(report.Gate.Changes, func(c reports.Change) bool { return c.Fails }):
		return reports.Broken
	case summary.Inconclusive > 0 || summary.Passed+summary.Known == 0:
		return reports.NoVerdict
	default:
		return reports.Certified
	}
}

func casesOf(records []*record) []reports.Case {
	cases := make([]reports.Case, len(records))
	for i, r := range slices.SortedFunc(slices.Values(records), inOrder) {
		cases[i] = r.Case
	}
	return cases
}

func (r *record) count(report *reports.Report) {
	summary, stats := &report.Summary, &report.Stats
	switch r.Status {
	case reports.Skipped:
		summary.Skipped++
		return
	case reports.Inconclusive:
		summary.Inconclusive++
	case reports.Failed:
		summary.Failed++
	case reports.Passed:
		summary.Passed++
	}
	if stats.Cases++; r.Random {
		stats.Schedules++
	}
	if r.PassedOnlyAlone {
		stats.PassedOnlyAlone++
	}
	stats.Crashes += r.Crashes
	stats.HeldMs = max(stats.HeldMs, r.HeldMs)
}

func describe(v rules.Violation) reports.Violation {
	return reports.Violation{Rule: v.Rule.ID, Message: v.Message, Cause: v.Cause}
}

func describeAll(violations []rules.Violation) []reports.Violation {
	described := make([]reports.Violation, len(violations))
	for i, v := range violations {
		described[i] = describe(v)
	}
	return described
}
