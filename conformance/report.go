package conformance

import (
	"cmp"
	"slices"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

func (s *survey) report() *reports.Report {
	simplestFirst := s.simplestFirst()
	shownFirst := unconfirmedLast(simplestFirst)
	report := &reports.Report{
		SchemaVersion: reports.SchemaVersion,
		Certificate:   s.certificate(simplestFirst),
		Failures:      s.failures(shownFirst),
		Warnings:      s.findings(shownFirst, func(r *result) []rules.Violation { return r.Warnings }),
		Undecided:     s.undecided(shownFirst),
		Cases:         []reports.Case{},
	}
	slices.SortFunc(s.results, func(a, b *result) int { return scenarios.InOrder(a.Case, b.Case) })
	report.Summary.Passed, report.Stats.Crashes = s.unlisted.cases, s.unlisted.crashes
	report.Stats.Cases, report.Stats.Schedules = s.unlisted.cases, s.unlisted.cases
	for _, r := range s.results {
		s.noteKills(r.kills)
		c := r.describe(s.notDriven())
		if s.replay {
			c.Timeline = r.timeline
		}
		report.Cases = append(report.Cases, c)
		r.count(c.Status, report)
	}
	report.Stats.Kills = len(s.kills)
	switch summary := report.Summary; {
	case summary.Failed > 0:
		report.Verdict = reports.Broken
	case summary.Inconclusive > 0 || summary.Passed == 0:
		report.Verdict = reports.NoVerdict
	default:
		report.Verdict = reports.Certified
	}
	return report
}

// unconfirmedLast lets a finding be shown by a case that is known to fail alone.
func unconfirmedLast(results []*result) []*result {
	var first, last []*result
	for _, r := range results {
		if len(r.Violations) > 0 && !r.confirmed() {
			last = append(last, r)
		} else {
			first = append(first, r)
		}
	}
	return append(first, last...)
}

func (r *result) describe(notDriven map[string]string) reports.Case {
	c := reports.Case{ID: r.Plan.ID, Status: reports.Passed, Violations: describeAll(r.Violations), Warnings: describeAll(r.Warnings), Plan: r.saved}
	switch {
	case r.Missing != nil && notDriven[r.Missing.Name] != "":
		c.Status, c.Reason = reports.Skipped, "the bridge does not drive "+r.Missing.Name
	case r.Missing != nil:
		c.Status, c.Reason = reports.Skipped, "the adapter does not declare "+r.Missing.Name
	case r.runs == 0:
		c.Status, c.Reason = reports.Skipped, "the adapter hangs in the same way in another case"
	case r.Inconclusive != "":
		c.Status, c.Reason = reports.Inconclusive, r.Inconclusive
	case len(r.Violations) > 0:
		c.Status = reports.Failed
	case r.mishap != "":
		c.Reason = "it passed when run again, after this in a shared process: " + r.mishap
	}
	return c
}

func (r *result) count(status reports.Status, report *reports.Report) {
	summary, stats := &report.Summary, &report.Stats
	switch status {
	case reports.Skipped:
		summary.Skipped++
		return
	case reports.Inconclusive:
		summary.Inconclusive++
	case reports.Failed:
		summary.Failed++
	case reports.Passed:
		summary.Passed++
		if r.mishap != "" {
			stats.PassedOnlyAlone++
		}
	}
	if stats.Cases++; r.Plan.Tentative {
		stats.Schedules++
	}
	stats.Crashes += len(r.kills)
	stats.HeldMs = max(stats.HeldMs, r.held.Milliseconds())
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

// failures files each failed case under its first violation: the rest follow from
// that, or show once it is mended.
func (s *survey) failures(simplestFirst []*result) []reports.Finding {
	if s.replay {
		return s.findings(simplestFirst, func(r *result) []rules.Violation { return r.Violations })
	}
	return s.findings(simplestFirst, func(r *result) []rules.Violation { return r.Violations[:min(1, len(r.Violations))] })
}

// findings groups violations by cause, in the order of the catalogue: what goes wrong
// with the plainest message comes first.
func (s *survey) findings(simplestFirst []*result, of func(*result) []rules.Violation) []reports.Finding {
	findings, positions, earliest := []reports.Finding{}, map[cause]int{}, map[reports.Violation]scenarios.Case{}
	for _, r := range simplestFirst {
		violations := of(r)
		for _, v := range violations {
			if i, met := positions[causeOf(v)]; met {
				findings[i].Count++
				if key := findings[i].Violation; scenarios.InOrder(r.Case, earliest[key]) < 0 {
					earliest[key] = r.Case
				}
				continue
			}
			positions[causeOf(v)], earliest[describe(v)] = len(findings), r.Case
			finding := s.finding(r, describe(v))
			finding.Promise, finding.Fix = v.Rule.Promise, v.Rule.Fix
			if !v.Warning {
				finding.Also, finding.Timeline, finding.Log = describeAll(r.Violations[len(violations):]), r.timeline, r.log
				finding.Chat = r.chat
			}
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b reports.Finding) int { return scenarios.InOrder(earliest[a.Violation], earliest[b.Violation]) })
	return findings
}

func (s *survey) undecided(simplestFirst []*result) []reports.Finding {
	findings := []reports.Finding{}
	for _, r := range simplestFirst {
		if r.Inconclusive == "" {
			continue
		}
		if i := slices.IndexFunc(findings, func(f reports.Finding) bool { return f.Message == r.Inconclusive }); i >= 0 {
			findings[i].Count++
		} else {
			findings = append(findings, s.finding(r, reports.Violation{Message: r.Inconclusive}))
			findings[len(findings)-1].Log = r.log
		}
	}
	return findings
}

func (s *survey) finding(r *result, violation reports.Violation) reports.Finding {
	finding := reports.Finding{Violation: violation, Case: r.Plan.ID, Count: 1}
	if s.ReplayCommand != nil {
		finding.Replay = s.ReplayCommand(cmp.Or(r.saved, r.Plan.ID))
	}
	return finding
}
