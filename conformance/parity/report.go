package parity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/reports"
)

// fill adds the pairs to a report, and gives it its verdict.
func (s *study) fill(report *reports.Report) {
	report.Certificate.Partial, report.Warnings = true, []reports.Finding{}
	twins := []reports.Case{}
	for _, p := range s.pairs {
		twins = append(twins, s.describe(p, report))
	}
	report.Cases = append(twins, report.Cases...)
	s.countCrashes(&report.Stats)
	switch summary := report.Summary; {
	case summary.Failed > 0:
		report.Verdict = reports.Broken
	case summary.Inconclusive > 0 || summary.Passed == 0:
		report.Verdict = reports.NoVerdict
	default:
		report.Verdict = reports.Certified
	}

	parity := &reports.Parity{Left: s.leftName(), Right: s.rightName(), Against: s.Against != nil, Conditions: s.conditions()}
	parity.Safe = report.Verdict == reports.Certified && s.whole() && len(parity.InState(reports.NotMeasured)) == 0
	if s.Case != "" && len(s.pairs) > 0 && s.pairs[0].right != nil && s.pairs[0].missing == nil {
		all := func(k *sketch) []string { return inFull(k.requests, k.chat, k.receipt, k.echo, k.followUp) }
		parity.Replayed = &reports.Difference{Case: s.Case, Count: 1, Left: all(s.pairs[0].left.latest), Right: all(s.pairs[0].right.latest)}
	}
	report.Parity = parity
	parity.Answer = s.answer(report)
}

// describe also counts the pair in the report.
func (s *study) describe(p *pair, report *reports.Report) reports.Case {
	c := reports.Case{ID: p.id, Status: reports.Passed, Violations: []reports.Violation{}}
	for _, f := range p.findings {
		c.Violations = append(c.Violations, reports.Violation{Rule: "parity." + f.condition.id, Message: f.what, Cause: f.what})
	}
	switch {
	case p.missing != nil:
		c.Status, c.Reason = reports.Skipped, "the adapter does not declare "+p.missing.Name
		if reason := s.undriven(p.missing); reason != "" {
			c.Reason = reason
		}
		report.Summary.Skipped++
		return c
	case p.doubt != "":
		c.Status, c.Reason = reports.Inconclusive, p.doubt
		report.Summary.Inconclusive++
		s.noteDoubt(p, report)
	case len(p.findings) > 0:
		c.Status = reports.Failed
		report.Summary.Failed++
	default:
		report.Summary.Passed++
	}
	report.Stats.Cases++
	return c
}

func (s *study) noteDoubt(p *pair, report *reports.Report) {
	if i := slices.IndexFunc(report.Undecided, func(f reports.Finding) bool { return f.Message == p.doubt }); i >= 0 {
		report.Undecided[i].Count++
		return
	}
	doubt := reports.Finding{Violation: reports.Violation{Message: p.doubt}, Case: p.id, Count: 1, Replay: s.replay(p)}
	if p.left != nil {
		doubt.Log = p.left.latest.log
	}
	report.Undecided = append(report.Undecided, doubt)
}

func (s *study) countCrashes(stats *reports.Stats) {
	type kill struct {
		of     *contender
		number int64
	}
	kills := map[kill]bool{}
	for _, p := range s.pairs {
		if p.right == nil || p.missing != nil {
			continue
		}
		for _, h := range p.halves() {
			for _, number := range h.latest.kills {
				kills[kill{h.by, number}] = true
				stats.Crashes++
			}
		}
	}
	stats.Kills += len(kills)
}

func (s *study) answer(report *reports.Report) string {
	switching := "switch durability on"
	if s.Against != nil {
		switching = "switch from " + s.leftName() + " to this adapter"
	}
	unmeasured := report.Parity.InState(reports.NotMeasured)
	switch {
	case !s.comparable():
		return "This adapter has no direct path to switch from: it does not declare delivery.direct, so all that it sends is durable already. " +
			"Certify it with conform run, or compare it with another adapter by --against."
	case report.Verdict == reports.Broken:
		return fmt.Sprintf("Not safe to %s: %s.", switching, whyNot(report))
	case report.Stats.Cases == 0:
		return "No case ran: check --focus against the ids in a whole run's --report, and the capabilities that the adapter declares."
	case report.Verdict == reports.NoVerdict:
		return fmt.Sprintf("It is not known whether it is safe to %s: %s could not be judged.", switching, cases(report.Summary.Inconclusive))
	case report.Parity.Safe && s.Against != nil:
		return fmt.Sprintf("Safe to %s: they behave alike. The guarantee stays %s.", switching, guarantees(report.Certificate))
	case report.Parity.Safe:
		return fmt.Sprintf("Safe to %s: %s.", switching, guarantees(report.Certificate))
	case !s.whole():
		return fmt.Sprintf("No difference in the %s that ran. Only a whole run can say that it is safe to %s.", cases(report.Stats.Cases), switching)
	default:
		return fmt.Sprintf("No difference was found, but %s could not be measured: check that before you %s. The guarantee would be %s.",
			strings.Join(unmeasured, " and "), switching, guarantees(report.Certificate))
	}
}

func whyNot(report *reports.Report) string {
	var reasons, broken []string
	if unmet := report.Parity.InState(reports.Unmet); len(unmet) == 1 {
		reasons = append(reasons, "the condition "+unmet[0]+" is not met")
	} else if len(unmet) > 1 {
		reasons = append(reasons, "the conditions "+strings.Join(unmet, ", ")+" are not met")
	}
	for _, failure := range report.Failures {
		if !slices.Contains(broken, failure.Rule) {
			broken = append(broken, failure.Rule)
		}
	}
	if len(broken) > 0 {
		reasons = append(reasons, "the durable path breaks "+strings.Join(broken, ", "))
	}
	return strings.Join(reasons, ", and ")
}

// guarantees names each guarantee once, with the kinds that have it.
func guarantees(certificate reports.Certificate) string {
	var order []reports.Guarantee
	kinds := map[reports.Guarantee][]string{}
	for _, kind := range certificate.Kinds {
		if kinds[kind.Guarantee] == nil {
			order = append(order, kind.Guarantee)
		}
		kinds[kind.Guarantee] = append(kinds[kind.Guarantee], kind.Kind)
	}
	var phrases []string
	for _, guarantee := range order {
		phrases = append(phrases, string(guarantee)+" for "+strings.Join(kinds[guarantee], ", "))
	}
	return strings.Join(phrases, "; ")
}
