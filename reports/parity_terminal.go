package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	// differencesInFull is how many differences of a condition are shown side by side.
	differencesInFull = 3
	sideIndent        = "    "
	sideWidth         = (width - len(sideIndent) - len(" | ")) / 2
)

// WriteParity writes a parity report for people: the answer, the guarantee, and then each
// condition with its evidence or its differences. The report's Parity must be set.
func WriteParity(w io.Writer, report *Report, color bool) error {
	s, parity := &screen{color: color}, report.Parity
	look, label, summary := parityVerdict(report)
	s.paragraph(look, "", parity.Answer)
	s.blank()
	s.compared(report)
	if replayed := parity.Replayed; replayed != nil {
		s.line(bold, "%s", replayed.Case)
		s.sideBySide(parity, *replayed)
	}
	for i, condition := range parity.Conditions {
		if parity.Replayed == nil && report.Stats.Cases > 0 || condition.State == Unmet {
			s.condition(parity, i+1, condition)
		}
	}
	for _, failure := range report.Failures {
		s.brief(red, "FAIL", failure)
	}
	for _, undecided := range report.Undecided {
		s.brief(yellow, "INCONCLUSIVE", undecided)
	}
	if report.Stats.Cases > 0 {
		s.totals(report)
	}
	s.headline(look, label, summary)
	_, err := io.WriteString(w, s.String())
	return err
}

func parityVerdict(report *Report) (look style, label, summary string) {
	switch {
	case report.Verdict == Broken:
		broken := report.Parity.InState(Unmet)
		for _, failure := range report.Failures {
			if !slices.Contains(broken, failure.Rule) {
				broken = append(broken, failure.Rule)
			}
		}
		return red, "BROKEN", strings.Join(broken, ", ")
	case report.Stats.Cases == 0:
		return yellow, "NO VERDICT", "nothing was compared"
	case report.Verdict != Certified:
		return yellow, "NO VERDICT", whyUndecided(report)
	case report.Parity.Safe:
		return green, "SAFE", string(report.Certificate.Guarantee) + " for text"
	default:
		return yellow, "PASSED", "as far as was measured; left open: " + cmp.Or(strings.Join(report.Parity.InState(NotMeasured), ", "), "the cases that did not run")
	}
}

func (s *screen) compared(report *Report) {
	c := report.Certificate
	s.certificate(Certificate{Adapter: c.Adapter, AdapterVersion: c.AdapterVersion, Platform: c.Platform, ConformVersion: c.ConformVersion, Seed: c.Seed, Kinds: c.Kinds})
}

func (s *screen) condition(parity *Parity, number int, c Condition) {
	look := map[ConditionState]style{Met: green, Unmet: red, NotMeasured: yellow, NotApplicable: dim}[c.State]
	s.put(look, "%s", strings.ToUpper(strings.ReplaceAll(string(c.State), "-", " ")))
	s.line(bold, "  %d. %s", number, c.ID)
	s.paragraph(plain, "  ", sentence(c.Promise))
	s.paragraph(dim, "  ", sentence(c.Evidence))
	s.blank()
	for i, d := range c.Differences {
		s.line(bold, "  %s", d.Case)
		s.paragraph(plain, "  ", sentence(d.What))
		if i < differencesInFull {
			s.sideBySide(parity, d)
		}
		if d.Fix != "" {
			s.paragraph(plain, "  Fix: ", d.Fix)
		}
		if d.Count > 1 {
			s.line(plain, "  %s the same way.", count(d.Count-1, "more case differs", "more cases differ"))
		}
		if d.Replay != "" {
			s.line(plain, "  Replay: %s", d.Replay)
		}
		s.blank()
	}
}

func (s *screen) sideBySide(parity *Parity, d Difference) {
	s.blank()
	s.sideRow(bold, parity.Left, parity.Right)
	rule := strings.Repeat("-", sideWidth)
	s.sideRow(dim, rule, rule)
	for i := range max(len(d.Left), len(d.Right)) {
		s.sideRow(plain, lineAt(d.Left, i), lineAt(d.Right, i))
	}
	s.blank()
}

func (s *screen) sideRow(look style, left, right string) {
	lefts, rights := fold(left), fold(right)
	for i := range max(len(lefts), len(rights)) {
		cell := lineAt(lefts, i)
		row := fmt.Sprintf("%s%s%*s | %s", sideIndent, cell, sideWidth-uniseg.StringWidth(cell), "", lineAt(rights, i))
		s.line(look, "%s", strings.TrimRight(row, " "))
	}
}

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

// fold cuts text to the width of one side, between words where it can.
func fold(text string) (lines []string) {
	const hanging = "    "
	line := ""
	for characters := uniseg.NewGraphemes(oneLine(text)); characters.Next(); line += characters.Str() {
		if uniseg.StringWidth(line)+characters.Width() <= sideWidth {
			continue
		}
		cut := strings.LastIndexByte(line, ' ') + 1
		if cut < len(line)/2 {
			cut = len(line)
		}
		lines, line = append(lines, line[:cut]), hanging+line[cut:]
	}
	return append(lines, line)
}
