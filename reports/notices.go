package reports

import (
	"slices"
	"strings"
)

// Notice is one thing that a reader of a report should know, for a tool that lists such
// things one by one. Its Title is one line, and its Text is as the terminal shows it.
type Notice struct {
	Level Level
	Title string
	Text  string
}

// Level is what a notice means for the run.
type Level int

// The levels.
const (
	// Remark is a known failure or a harmless change, and Warning is a rule that only warns.
	Remark Level = iota
	Warning
	// Doubt keeps the run from a verdict, and Failure fails it.
	Doubt
	Failure
)

// Fails reports whether the notice stands in the way of a pass.
func (n Notice) Fails() bool { return n.Level >= Doubt }

// Notices lists a report's changes, conditions and findings, the gravest first. At least one
// fails if the verdict is not Certified, and none if it is.
func Notices(report *Report) []Notice {
	notices := slices.Concat(changeNotices(report), conditionNotices(report), findingNotices(report))
	if verdict := verdictNotice(report); verdict.Fails() && !slices.ContainsFunc(notices, Notice.Fails) {
		notices = append(notices, verdict)
	}
	slices.SortStableFunc(notices, func(a, b Notice) int { return int(b.Level - a.Level) })
	return notices
}

// Conclusion is the certificate, the totals, the gate and the verdict, as the terminal shows them.
func Conclusion(report *Report) string {
	return textOf(func(s *screen) {
		if report.Parity != nil {
			s.paragraph(plain, "", report.Parity.Answer)
			s.blank()
		}
		if report.Stats.Cases > 0 {
			s.certificate(report.Certificate)
			s.totals(report)
		}
		s.gate(report.Gate)
		s.verdict(report)
	})
}

// notice lets the verdict have the last word on what fails.
func notice(report *Report, level Level, title string, write func(*screen)) Notice {
	if report.Verdict == Certified {
		level = min(level, Warning)
	}
	return Notice{Level: level, Title: oneLine(title), Text: textOf(write)}
}

func textOf(write func(*screen)) string {
	var s screen
	write(&s)
	return strings.Trim(s.String(), "\n")
}

func verdictNotice(report *Report) Notice {
	level := Doubt
	if report.Verdict == Broken {
		level = Failure
	}
	return notice(report, level, "verdict", func(s *screen) { s.verdict(report) })
}

func changeNotices(report *Report) (notices []Notice) {
	if report.Gate == nil {
		return nil
	}
	for _, change := range report.Gate.Changes {
		// A new failure's finding says more than its change does.
		if change.Kind == NewFailure && slices.ContainsFunc(report.Failures, func(f Finding) bool { return f.Rule == change.Subject && !f.Known }) {
			continue
		}
		level := Remark
		if change.Fails {
			level = Failure
		}
		notices = append(notices, notice(report, level, string(change.Kind)+": "+change.Subject, func(s *screen) {
			s.paragraph(plain, "", change.Text)
			if report.Gate.Update != "" && change.Kind != UnmetRequirement {
				s.line(plain, "To accept this: %s", report.Gate.Update)
			}
		}))
	}
	return notices
}

func conditionNotices(report *Report) (notices []Notice) {
	if report.Parity == nil {
		return nil
	}
	for i, c := range report.Parity.Conditions {
		if c.State == Unmet || c.State == NotMeasured {
			notices = append(notices, conditionNotice(report, i))
		}
	}
	return notices
}

func conditionNotice(report *Report, i int) Notice {
	c := report.Parity.Conditions[i]
	level := map[ConditionState]Level{Unmet: Failure, NotMeasured: Doubt}[c.State]
	return notice(report, level, string(c.State)+": "+c.ID, func(s *screen) { s.condition(report.Parity, i+1, c) })
}

func findingNotices(report *Report) (notices []Notice) {
	for _, f := range report.Failures {
		notices = append(notices, failureNotice(report, f))
	}
	for _, f := range report.Undecided {
		notices = append(notices, notice(report, Doubt, "inconclusive: "+f.Case, func(s *screen) { s.brief(yellow, "INCONCLUSIVE", f) }))
	}
	for _, f := range report.Warnings {
		notices = append(notices, notice(report, Warning, f.Rule, func(s *screen) { s.brief(yellow, "WARN", f) }))
	}
	return notices
}

func failureNotice(report *Report, f Finding) Notice {
	if f.Known {
		return notice(report, Remark, f.Rule, func(s *screen) { s.known(f) })
	}
	return notice(report, Failure, f.Rule, func(s *screen) { s.failure(report, f) })
}
