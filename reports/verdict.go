package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

var origins = map[string]string{
	"native":   "a failure notice carries a hidden tag, and prompts no bot that reads it",
	"registry": "a failure notice prompts no bot that shares the engine's store",
}

func (s *screen) certificate(c Certificate) {
	s.put(bold, "%s on %s", strings.TrimSpace(c.Adapter+" "+c.AdapterVersion), c.Platform)
	s.line(dim, "  (conform %s, seed %d)", c.ConformVersion, c.Seed)
	for i, kind := range c.Kinds {
		reason := kind.Reason
		if first := slices.IndexFunc(c.Kinds, func(k KindGuarantee) bool { return k.Reason == reason }); first < i {
			reason = "as for " + c.Kinds[first].Kind
		}
		s.paragraph(plain, fmt.Sprintf("  %-13s %-14s ", kind.Kind, kind.Guarantee), reason)
	}
	if in := c.Inbound; in != nil {
		s.paragraph(plain, fmt.Sprintf("  %-13s %-14s ", "inbound", in.Guarantee), in.Reason)
	}
	if about, proven := origins[c.Origin]; proven {
		s.paragraph(plain, fmt.Sprintf("  %-13s %-14s ", "origin", c.Origin), about)
	}
	for _, gap := range c.Gaps {
		s.paragraph(plain, fmt.Sprintf("  %-13s ", "gap"), gap)
	}
	if c.Bot != nil {
		s.paragraph(plain, fmt.Sprintf("  %-13s ", "an answer"), c.Bot.Answer)
		s.paragraph(plain, fmt.Sprintf("  %-13s ", "not seen"), strings.Join(c.Bot.Unseen, "; "))
	}
	for _, group := range capabilityGroups(c.Capabilities) {
		label := fmt.Sprintf("  %-13s ", strings.ReplaceAll(string(group.State), "-", " "))
		s.paragraph(plain, label, strings.TrimSuffix(group.Names+": "+group.Reason, ": "))
	}
	s.blank()
}

func (s *screen) totals(report *Report) {
	stats, summary := report.Stats, report.Summary
	if stats.HeldMs > 0 && report.Certificate.Bot == nil {
		s.paragraph(dim, "", fmt.Sprintf("An answer was held back for up to %s; a client that waits longer was not seen to give up (see --thorough).",
			time.Duration(stats.HeldMs)*time.Millisecond))
	}
	if stats.PassedOnlyAlone > 0 && report.Certificate.Bot == nil {
		s.paragraph(yellow, "", count(stats.PassedOnlyAlone, "case", "cases")+
			" went wrong beside other accounts, and passed alone. The adapter may share state between accounts.")
		if i := slices.IndexFunc(report.Cases, func(c Case) bool { return c.Status == Passed && c.Reason != "" }); i >= 0 {
			s.paragraph(dim, "  ", report.Cases[i].ID+": "+report.Cases[i].Reason)
		}
	}
	for _, c := range report.Cases {
		if c.Plan != "" {
			s.paragraph(plain, "", c.ID+" was shrunk, and saved as "+c.Plan)
		}
	}
	text := fmt.Sprintf("%s in %.1fs", count(stats.Cases, "case", "cases"), float64(stats.DurationMs)/1000)
	if stats.Crashes > 0 {
		text += fmt.Sprintf(", with %s in %s", count(stats.Crashes, "crash", "crashes"), count(stats.Kills, "kill", "kills"))
	}
	s.line(plain, "%s", text)
	text = fmt.Sprintf("%d passed", summary.Passed)
	also := func(n int, status string) {
		if n > 0 {
			text += fmt.Sprintf(", %d %s", n, status)
		}
	}
	also(summary.Failed, "failed")
	also(summary.Known, "known to fail")
	also(summary.Inconclusive, "inconclusive")
	// Those that were skipped are not among the cases that ran.
	if summary.Skipped > 0 {
		text += fmt.Sprintf("; %d more skipped", summary.Skipped)
	}
	s.paragraph(plain, "", text)
}

func (s *screen) verdict(r *Report) { s.headline(verdictOf(r)) }

func verdictOf(r *Report) (look style, label, why string) {
	switch {
	case r.Parity != nil:
		return parityVerdict(r)
	case r.Verdict == Broken:
		return red, "BROKEN", strings.Join(append(brokenRules(r), gateFaults(r.Gate)...), ", ")
	case r.Verdict != Certified:
		return yellow, "NO VERDICT", whyUndecided(r)
	case r.Shard != nil:
		return green, "PASSED", fmt.Sprintf("shard %d/%d, so no certificate until conform report merges them all", r.Shard.Index, r.Shard.Count)
	case r.Certificate.Partial:
		return green, "PASSED", "a partial run, so no certificate for the whole catalogue"
	case r.Summary.Known > 0:
		return green, "PASSED", "no new failure, but not certified: " + count(r.Summary.Known, "case is", "cases are") + " known to fail"
	case r.Certificate.Bot != nil && r.Certificate.Guarantee == None:
		return green, "PASSED", "no rule is broken, but an answer can be lost and can be doubled"
	default:
		return green, "CERTIFIED", string(r.Certificate.Guarantee) + " for text"
	}
}

func whyUndecided(r *Report) string {
	switch {
	case r.Interrupted:
		return "interrupted after " + count(r.Stats.Cases, "case", "cases") + "; replay a failure to confirm it"
	case r.Stats.Cases > 0:
		return count(r.Summary.Inconclusive, "case was", "cases were") + " inconclusive"
	case len(r.Cases) > 0:
		return fmt.Sprintf("no case ran: %s skipped, such as %s, since %s", count(r.Summary.Skipped, "was", "were"), r.Cases[0].ID, r.Cases[0].Reason)
	case r.Shard != nil:
		return "no case ran in this shard: use fewer shards, or a wider --focus"
	default:
		return "no case ran: check --focus against the ids in a whole run's --report"
	}
}

// brokenRules lists the rules that led a failure, and then those that followed one. Beside a
// baseline, those that followed may be known.
func brokenRules(r *Report) (rules []string) {
	note := func(rule string) {
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	for _, failure := range r.Failures {
		if !failure.Known {
			note(failure.Rule)
		}
	}
	if r.Gate != nil && r.Gate.Baseline != "" {
		return rules
	}
	for _, c := range r.Cases {
		for _, violation := range c.Violations {
			note(violation.Rule)
		}
	}
	return rules
}
