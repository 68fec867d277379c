package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"
)

// failuresInFull is how many failures get a timeline. The rest get a few lines.
const failuresInFull = 5

// WriteTerminal writes a run's report for people: each cause of failure on one
// screen, then the certificate, the gate and the verdict.
func WriteTerminal(w io.Writer, report *Report, color bool) error {
	s := &screen{color: color}
	for i, failure := range report.Failures {
		switch {
		case report.Interrupted:
			s.brief(yellow, "SO FAR", failure)
		case failure.Known:
			s.known(failure)
		case i < failuresInFull:
			s.failure(report, failure)
		default:
			s.brief(red, "FAIL", failure)
		}
	}
	for _, warning := range report.Warnings {
		s.brief(yellow, "WARN", warning)
	}
	for _, undecided := range report.Undecided {
		s.brief(yellow, "INCONCLUSIVE", undecided)
	}
	if report.Stats.Cases > 0 && !report.Interrupted {
		s.certificate(report.Certificate)
		s.totals(report)
	}
	s.gate(report.Gate)
	s.verdict(report)
	_, err := io.WriteString(w, s.String())
	return err
}

// WriteReplay writes the report of one replayed case, with its whole timeline.
func WriteReplay(w io.Writer, report *Report, color bool) error {
	s := &screen{color: color}
	for _, c := range report.Cases {
		s.title(c.Status, report.Certificate.Platform, c.ID)
		s.timeline(c.Timeline)
		if c.Reason != "" {
			s.paragraph(plain, "  ", sentence(c.Reason))
			s.blank()
		}
	}
	// All the findings are of one case, so they have one log.
	if len(report.Failures) > 0 {
		s.log(report.Failures[0].Log)
	}
	for _, failure := range report.Failures {
		s.breach("  ", failure)
		s.advice(failure)
	}
	for _, warning := range report.Warnings {
		s.breach("  Warning: ", warning)
		s.advice(warning)
	}
	_, err := io.WriteString(w, strings.TrimRight(s.String(), "\n")+"\n")
	return err
}

func (s *screen) title(status Status, platform, caseID string) {
	look := map[Status]style{Passed: green, Failed: red}[status]
	label := map[Status]string{Passed: "PASS", Failed: "FAIL", Skipped: "SKIP"}[status]
	s.put(cmp.Or(look, yellow), "%s", cmp.Or(label, strings.ToUpper(string(status))))
	s.line(bold, "  %s  %s", platform, caseID)
}

func (s *screen) failure(report *Report, f Finding) {
	s.title(Failed, report.Certificate.Platform, f.Case)
	s.breach("  ", f)
	s.timeline(f.Timeline)
	s.log(f.Log)
	s.advice(f)
	if f.Count > 1 {
		s.line(plain, "  %s the same way.", count(f.Count-1, "more case fails", "more cases fail"))
	}
	s.replay(f)
}

func (s *screen) breach(label string, f Finding) {
	s.paragraph(bold, label, f.Rule+": "+f.Promise)
	s.paragraph(plain, "  ", f.Message)
}

func (s *screen) log(lines []string) {
	if len(lines) == 0 {
		return
	}
	s.line(plain, "  The last log lines:")
	for _, line := range lines {
		s.line(dim, "    %s", line)
	}
	s.blank()
}

func (s *screen) cause(f Finding) {
	if f.Cause != "" {
		s.paragraph(plain, "  Likely cause: ", strings.TrimSuffix(f.Cause, ".")+".")
	}
}

func (s *screen) advice(f Finding) {
	s.cause(f)
	if f.Fix != "" {
		s.paragraph(plain, "  Fix: ", f.Fix)
	}
	for _, also := range f.Also {
		s.paragraph(plain, "  Also: ", also.Rule+": "+also.Message)
	}
	s.blank()
}

func (s *screen) brief(look style, label string, f Finding) {
	s.put(look, "%s", label)
	s.line(bold, "  %s", strings.TrimSpace(f.Rule+"  "+count(f.Count, "case", "cases")))
	s.paragraph(plain, "  ", sentence(f.Message))
	s.cause(f)
	// A failure's log is left to its replay, but it may be all that explains a doubt.
	if f.Rule == "" {
		s.log(f.Log)
	}
	s.replay(f)
}

// replay is never wrapped, so that it can be copied.
func (s *screen) replay(f Finding) {
	if f.Replay != "" {
		s.line(plain, "  Replay: %s", f.Replay)
	} else {
		s.line(plain, "  Case: %s", f.Case)
	}
	s.blank()
}

func (s *screen) timeline(events []Event) {
	if len(events) == 0 {
		return
	}
	s.blank()
	for _, event := range events {
		look, mark := plain, " "
		if event.Evidence {
			look, mark = bold, ">"
		}
		s.paragraph(look, fmt.Sprintf("  %s %7s  %-8s  ", mark, elapsed(event.AtMs), event.Actor), event.Text)
	}
	s.blank()
}

func elapsed(ms int64) string {
	if ms < 100_000 {
		return fmt.Sprint(ms, "ms")
	}
	return (time.Duration(ms) * time.Millisecond).Round(time.Second).String()
}
