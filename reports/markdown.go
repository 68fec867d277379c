package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

const (
	// markdownBytes is under the 65,536 characters of a GitHub comment. A job summary may be longer.
	markdownBytes = 60_000
	spanBytes     = 600
	blockBytes    = 6000
	entriesShown  = 10
)

var changeLabels = map[ChangeKind]string{
	NewFailure: "New failure", Mended: "Mended", LostCapability: "Lost capability",
	WeakerGuarantee: "Weaker guarantee", UnmetRequirement: "Unmet requirement", Gain: "Gain", Note: "Note",
}

// markdown builds a summary. All text from the report goes in code spans and blocks, the only
// places where GitHub makes no link, mention or emoji of it.
type markdown struct {
	strings.Builder
	cut bool
}

// WriteMarkdown writes a short summary for a pull request or a job's page: the verdict, what
// changed, and then the rest, folded.
func WriteMarkdown(w io.Writer, report *Report) error {
	m := &markdown{}
	label, why, _ := strings.Cut(verdictNotice(report).Text, "  ")
	mark := map[Verdict]string{Certified: "✅", Broken: "❌", NoVerdict: "⚠️"}[report.Verdict]
	if report.Verdict == Certified && report.Parity != nil && !report.Parity.Safe {
		mark = "⚠️"
	}
	m.add(fmt.Sprintf("## %s %s: %s\n\n%s", mark, label, codeSpan(subjectOf(report)), codeSpan(strings.Join(strings.Fields(why), " "))))
	m.changes(report.Gate)
	m.parity(report)
	m.findings(report)
	if report.Stats.Cases > 0 {
		m.add(folded("Certificate and totals", Conclusion(report)))
	}
	if m.cut {
		m.WriteString("Some of this summary was left out for its size. The JSON report has it all.\n")
	}
	_, err := io.WriteString(w, strings.TrimRight(m.String(), "\n")+"\n")
	return err
}

// add writes a whole piece or none of it.
func (m *markdown) add(piece string) {
	if m.Len()+len(piece) > markdownBytes {
		m.cut = true
		return
	}
	m.WriteString(piece + "\n\n")
}

func (m *markdown) section(title string, entries []string) {
	if len(entries) == 0 {
		return
	}
	m.add("### " + title)
	for _, entry := range entries[:min(len(entries), entriesShown)] {
		m.add(entry)
	}
	if more := len(entries) - entriesShown; more > 0 {
		m.add(fmt.Sprintf("And %d more.", more))
	}
}

func (m *markdown) changes(gate *Gate) {
	if gate == nil {
		return
	}
	var entries []string
	for _, change := range gate.Changes {
		entries = append(entries, fmt.Sprintf("- **%s** %s", changeLabels[change.Kind], codeSpan(change.Text)))
	}
	m.section("What changed", entries)
	switch {
	case gate.Update != "":
		m.add("To write this into the baseline:\n\n" + codeBlock(oneLine(gate.Update)))
	case gate.Updated:
		m.add("The baseline, " + codeSpan(gate.Baseline) + ", was updated.")
	case len(entries) == 0 && gate.Baseline != "":
		m.add("Nothing changed since the baseline, " + codeSpan(gate.Baseline) + ".")
	}
	if len(gate.Required) > 0 {
		m.add("Required: " + codeSpan(strings.Join(gate.Required, ", ")))
	}
}

func (m *markdown) parity(report *Report) {
	if report.Parity == nil {
		return
	}
	entries := []string{codeSpan(report.Parity.Answer)}
	for i, c := range report.Parity.Conditions {
		label := map[ConditionState]string{Met: "Met", Unmet: "Unmet", NotMeasured: "Not measured", NotApplicable: "Not applicable"}[c.State]
		entry := fmt.Sprintf("**%s** %s", label, codeSpan(c.ID+": "+c.Promise))
		entries = append(entries, entry+"\n\n"+folded("Evidence", conditionNotice(report, i).Text))
	}
	m.section("Parity of "+codeSpan(report.Parity.Left)+" and "+codeSpan(report.Parity.Right), entries)
}

func (m *markdown) findings(report *Report) {
	var failures, known, undecided, warnings []string
	for _, f := range report.Failures {
		if f.Known {
			known = append(known, "- "+findingLine(f, cmp.Or(f.Excuse, f.Message)))
		} else {
			failures = append(failures, findingLine(f, f.Message)+"\n\n"+folded("Timeline and fix", failureNotice(report, f).Text))
		}
	}
	for _, f := range report.Undecided {
		undecided = append(undecided, "- "+findingLine(f, f.Message))
	}
	for _, f := range report.Warnings {
		warnings = append(warnings, "- "+findingLine(f, f.Message))
	}
	m.section("Failures", failures)
	m.section("Inconclusive", undecided)
	m.section("Known failures", known)
	m.section("Warnings", warnings)
}

func findingLine(f Finding, text string) string {
	return fmt.Sprintf("**%s** (%s): %s", codeSpan(cmp.Or(f.Rule, f.Case)), count(f.Count, "case", "cases"), codeSpan(text))
}

func folded(summary, text string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + codeBlock(text) + "\n\n</details>"
}

// codeSpan and codeBlock spell out the backticks that would close them.
func codeSpan(text string) string {
	return "`" + cmp.Or(clip(strings.ReplaceAll(oneLine(text), "`", `\x60`), spanBytes), " ") + "`"
}

func codeBlock(text string) string {
	return "```text\n" + clip(strings.ReplaceAll(text, "```", `\x60\x60\x60`), blockBytes) + "\n```"
}
