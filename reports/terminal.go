package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// failuresInFull is how many failures get a timeline. The rest get three lines.
const failuresInFull = 5

// WriteTerminal writes a run's report for people: each cause of failure on one
// screen, then the certificate, then the verdict.
func WriteTerminal(w io.Writer, report *Report, color bool) error {
	s := &screen{color: color}
	for i, failure := range report.Failures {
		if i < failuresInFull {
			s.failure(report, failure)
		} else {
			s.brief(red, "FAIL", failure)
		}
	}
	for _, warning := range report.Warnings {
		s.brief(yellow, "WARN", warning)
	}
	for _, undecided := range report.Undecided {
		s.brief(yellow, "INCONCLUSIVE", undecided)
	}
	s.certificate(report.Certificate)
	s.verdict(report)
	_, err := io.WriteString(w, s.String())
	return err
}

// WriteReplay writes the report of one replayed case, with its whole timeline.
func WriteReplay(w io.Writer, report *Report, color bool) error {
	s, c := &screen{color: color}, report.Cases[0]
	look := map[Status]style{Passed: green, Failed: red}[c.Status]
	s.put(cmp.Or(look, yellow), "%s", map[Status]string{Passed: "PASS", Failed: "FAIL", Skipped: "SKIP", Inconclusive: "INCONCLUSIVE"}[c.Status])
	s.line(bold, "  %s  %s", report.Certificate.Platform, c.ID)
	s.timeline(c.Timeline)
	if c.Reason != "" {
		s.paragraph(plain, "  ", sentence(c.Reason))
	}
	for _, finding := range slices.Concat(report.Failures, report.Warnings) {
		s.paragraph(bold, "  ", finding.Rule+": "+finding.Promise)
		s.paragraph(plain, "  ", finding.Message)
		s.advice(finding)
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func (s *screen) failure(report *Report, f Finding) {
	s.put(red, "FAIL")
	s.line(bold, "  %s  %s", report.Certificate.Platform, f.Case)
	s.paragraph(bold, "  ", f.Rule+": "+f.Promise)
	s.paragraph(plain, "  ", f.Message)
	s.timeline(f.Timeline)
	s.advice(f)
	if f.Count > 1 {
		s.line(plain, "  %s the same way.", count(f.Count-1, "more case fails", "more cases fail"))
	}
	s.replay(f)
}

func (s *screen) advice(f Finding) {
	if len(f.Log) > 0 {
		s.line(plain, "  The adapter's last log lines:")
		for _, line := range f.Log {
			s.line(dim, "    %s", line)
		}
		s.blank()
	}
	s.paragraph(plain, "  Likely cause: ", f.Cause+".")
	s.paragraph(plain, "  Fix: ", f.Fix)
	for _, also := range f.Also {
		s.paragraph(plain, "  Also: ", also.Rule+": "+also.Message)
	}
	s.blank()
}

func (s *screen) brief(look style, label string, f Finding) {
	s.put(look, "%s", label)
	s.line(bold, "  %s", strings.TrimSpace(f.Rule+"  "+count(f.Count, "case", "cases")))
	if f.Cause != "" {
		s.paragraph(plain, "  ", f.Message+" Likely cause: "+f.Cause+".")
	} else {
		s.paragraph(plain, "  ", sentence(f.Message))
	}
	s.replay(f)
}

func (s *screen) replay(f Finding) {
	s.line(plain, "  Replay: %s", cmp.Or(f.Replay, f.Case))
	s.blank()
}

func (s *screen) timeline(events []Event) {
	s.blank()
	for _, event := range events {
		look, mark, at := plain, " ", fmt.Sprint(event.AtMs, "ms")
		if event.Evidence {
			look, mark = bold, ">"
		}
		if event.AtMs >= 100_000 {
			at = (time.Duration(event.AtMs) * time.Millisecond).Round(time.Second).String()
		}
		s.line(look, "  %s %7s  %-8s  %s", mark, at, event.Actor, event.Text)
	}
	if len(events) > 0 {
		s.blank()
	}
}

func (s *screen) certificate(c Certificate) {
	title := fmt.Sprintf("%s on %s", strings.TrimSpace(c.Adapter+" "+c.AdapterVersion), c.Platform)
	s.put(bold, "%s", title)
	s.line(dim, "  (conform %s, seed %d)", c.ConformVersion, c.Seed)
	for i, kind := range c.Kinds {
		reason := kind.Reason
		if first := slices.IndexFunc(c.Kinds, func(k KindGuarantee) bool { return k.Reason == reason }); first < i {
			reason = "as for " + c.Kinds[first].Kind
		}
		s.paragraph(plain, fmt.Sprintf("  %-13s %-14s ", kind.Kind, kind.Guarantee), reason)
	}
	for _, state := range []State{StateProven, StateBroken, StateNotTested, StateNotDeclared} {
		var names []string
		for _, capability := range c.Capabilities {
			if capability.State == state && (capability.PlatformAllows || state != StateNotDeclared) {
				names = append(names, capability.Name)
			}
		}
		if len(names) > 0 {
			s.paragraph(plain, fmt.Sprintf("  %-13s ", strings.ReplaceAll(string(state), "-", " ")), strings.Join(names, ", "))
		}
	}
	s.blank()
}

func (s *screen) verdict(r *Report) {
	stats, summary := r.Stats, r.Summary
	if stats.HeldMs > 0 {
		s.line(dim, "An answer was held back for up to %s; a client that waits longer was not seen to give up.", time.Duration(stats.HeldMs)*time.Millisecond)
	}
	if stats.PassedOnlyAlone > 0 {
		s.paragraph(yellow, "", count(stats.PassedOnlyAlone, "case", "cases")+
			" went wrong beside other accounts, and passed alone. The adapter may share state between accounts.")
	}
	s.line(plain, "%s, with %s in %s, in %.1fs: %d passed, %d failed, %d inconclusive, %d skipped",
		count(stats.Cases, "case", "cases"), count(stats.Crashes, "crash", "crashes"), count(stats.Kills, "kill", "kills"),
		float64(stats.DurationMs)/1000, summary.Passed, summary.Failed, summary.Inconclusive, summary.Skipped)
	switch {
	case r.Verdict == Broken:
		s.put(red, "BROKEN")
		s.line(plain, "  %s", strings.Join(brokenRules(r), ", "))
	case r.Verdict == NoVerdict && stats.Cases == 0:
		s.put(yellow, "NO VERDICT")
		s.line(plain, "  no case ran: check --focus against the ids in a whole run's --report")
	case r.Verdict == NoVerdict:
		s.put(yellow, "NO VERDICT")
		s.line(plain, "  %s inconclusive", count(summary.Inconclusive, "case was", "cases were"))
	case r.Certificate.Partial:
		s.put(green, "PASSED")
		s.line(plain, "  a partial run, so no certificate for the whole catalogue")
	default:
		s.put(green, "CERTIFIED")
		s.line(plain, "  %s for text", r.Certificate.Guarantee)
	}
}

// brokenRules lists the rules that led a failure, and then those that followed one.
func brokenRules(r *Report) (rules []string) {
	note := func(rule string) {
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	for _, failure := range r.Failures {
		note(failure.Rule)
	}
	for _, c := range r.Cases {
		for _, violation := range c.Violations {
			note(violation.Rule)
		}
	}
	return rules
}

func sentence(text string) string {
	if rest, isOurs := strings.CutPrefix(text, "the "); isOurs {
		text = "The " + rest
	}
	return text + "."
}
