package conformance

import (
	"slices"
	"strings"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// failures files each failed case under its first violation: the rest follow from
// that, or show once it is mended. A replay has a finding for every one.
func failures(simplestFirst []*record, every bool) []reports.Finding {
	having := func(status reports.Status) []reports.Finding {
		return findings(simplestFirst, func(r *record) []reports.Violation {
			if r.Status != status {
				return nil
			} else if every {
				return r.Violations
			}
			return r.Violations[:min(1, len(r.Violations))]
		}, func(f *reports.Finding, r *record) {
			f.Timeline, f.Chat, f.Log, f.Known = r.Exhibit.Timeline, r.Exhibit.Chat, r.Exhibit.Log, status == reports.Known
			if !every && len(r.Violations) > 1 {
				f.Also = r.Violations[1:]
			}
		})
	}
	return append(having(reports.Failed), having(reports.Known)...)
}

func warnings(simplestFirst []*record) []reports.Finding {
	return findings(simplestFirst, func(r *record) []reports.Violation { return r.Warnings }, func(*reports.Finding, *record) {})
}

// findings groups violations by cause, in the order of the catalogue: what goes wrong
// with the plainest message comes first.
func findings(simplestFirst []*record, of func(*record) []reports.Violation, show func(*reports.Finding, *record)) []reports.Finding {
	found, indexes, earliest := []reports.Finding{}, map[breach]int{}, map[breach]scenarios.Position{}
	for _, r := range unconfirmedLast(simplestFirst) {
		for _, v := range of(r) {
			key := breachOf(v)
			if i, met := indexes[key]; met {
				if found[i].Count++; r.Position.InOrder(earliest[key]) < 0 {
					earliest[key] = r.Position
				}
				continue
			}
			indexes[key], earliest[key] = len(found), r.Position
			finding := r.finding(v)
			show(&finding, r)
			found = append(found, finding)
		}
	}
	slices.SortStableFunc(found, func(a, b reports.Finding) int {
		return earliest[breachOf(a.Violation)].InOrder(earliest[breachOf(b.Violation)])
	})
	return found
}

// breach is a rule and the cause of its breaking, as reports and baselines word them.
type breach struct{ rule, cause string }

// breachOf ignores the spacing and the full stop that a cause has when it is copied from a terminal.
func breachOf(v reports.Violation) breach {
	return breach{v.Rule, strings.TrimSuffix(strings.Join(strings.Fields(v.Cause), " "), ".")}
}

// unconfirmedLast lets a finding be shown by a case that is known to fail alone.
func unconfirmedLast(records []*record) []*record {
	var first, last []*record
	for _, r := range records {
		if r.Unconfirmed {
			last = append(last, r)
		} else {
			first = append(first, r)
		}
	}
	return append(first, last...)
}

func undecided(simplestFirst []*record) []reports.Finding {
	found := []reports.Finding{}
	for _, r := range simplestFirst {
		if r.Status != reports.Inconclusive {
			continue
		}
		if i := slices.IndexFunc(found, func(f reports.Finding) bool { return f.Message == r.Reason }); i >= 0 {
			found[i].Count++
		} else {
			found = append(found, r.finding(reports.Violation{Message: r.Reason}))
			found[len(found)-1].Log = r.Exhibit.Log
		}
	}
	return found
}

func (r *record) finding(v reports.Violation) reports.Finding {
	finding := reports.Finding{Violation: v, Case: r.ID, Count: 1, Replay: r.Exhibit.Replay}
	find := rules.Find
	if r.ofBot {
		find = rules.FindForBots
	}
	if rule := find(v.Rule); rule != nil {
		finding.Promise, finding.Fix = rule.Promise, rule.Fix
	}
	return finding
}

// recordsOf recovers enough from a report's cases for its failures to be grouped anew.
func recordsOf(report *reports.Report) []*record {
	exhibits := map[string]exhibit{}
	for _, f := range report.Failures {
		exhibits[f.Case] = exhibit{Timeline: f.Timeline, Chat: f.Chat, Log: f.Log, Replay: f.Replay}
	}
	records := make([]*record, len(report.Cases))
	for i, c := range report.Cases {
		shown, confirmed := exhibits[c.ID]
		records[i] = &record{Case: c, Position: scenarios.Position{i}, Random: scenarios.ScheduleNumber(c.ID) > 0, Unconfirmed: !confirmed, Exhibit: shown}
		records[i].ofBot = report.Certificate.Bot != nil
	}
	return records
}
