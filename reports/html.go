package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// findingsOpen is how many findings of a section are unfolded at first.
const findingsOpen = 3

// reportPage is what page/report.html shows.
type reportPage struct {
	*Report
	// Headline is the verdict in a word, and Why says the rest.
	Headline entry
	Why      string
	Totals   string
	// Replayed is set in the report of one replayed case, and Whole is its timeline.
	Replayed *Case
	Whole    sequence
	Sections []findingSection
	Grids    []grid
}

type findingSection struct {
	Title, Anchor string
	Findings      []shownFinding
}

type shownFinding struct {
	Finding
	Anchor   string
	Mark     entry
	Open     bool
	Sequence sequence
}

// WriteHTML writes the report as one page that needs no other file, and no network.
func WriteHTML(w io.Writer, report *Report) error {
	page := &reportPage{Report: report}
	page.Headline, page.Why = headlineOf(report)
	if report.Stats.Cases > 0 {
		page.Totals = textOf(func(s *screen) { s.totals(report) })
	}
	if len(report.Cases) == 1 && len(report.Cases[0].Timeline) > 0 {
		page.replay()
	}
	fresh := slices.DeleteFunc(slices.Clone(report.Failures), func(f Finding) bool { return f.Known })
	known := slices.DeleteFunc(slices.Clone(report.Failures), func(f Finding) bool { return !f.Known })
	page.Sections = slices.Concat(
		page.section("Failures", "failures", statusMarks[Failed], fresh, findingsOpen),
		page.section("Inconclusive", "inconclusive", statusMarks[Inconclusive], report.Undecided, findingsOpen),
		page.section("Known failures", "known", statusMarks[Known], known, 0),
		page.section("Warnings", "warnings", entry{"!", doubtful}, report.Warnings, 0))
	var cases *caseList
	if page.Replayed == nil && len(report.Cases) > 0 {
		cells := cellsOf(report.Cases)
		page.Grids, cases = gridsOf(cells), caseListOf(cells, page.Sections)
	}
	return writePage(w, page.Headline.Text+": "+subjectOf(report), "report", page, cases)
}

// HasCertificate says that some case ran and, for parity, that it showed a guarantee.
func (p *reportPage) HasCertificate() bool {
	return p.Stats.Cases > 0 && (p.Parity == nil || len(p.Certificate.Kinds) > 0)
}

func (p *reportPage) replay() {
	p.Replayed = &p.Cases[0]
	// All the findings are of one case, so they have one chat.
	var chat []ChatMessage
	if len(p.Failures) > 0 {
		chat = p.Failures[0].Chat
	}
	p.Whole = p.sequenceOf(p.Replayed.Timeline, chat)
}

// section gives one section, or none if there are no findings.
func (p *reportPage) section(title, anchor string, mark entry, findings []Finding, open int) []findingSection {
	if len(findings) == 0 {
		return nil
	}
	section := findingSection{Title: title, Anchor: anchor}
	for i, f := range findings {
		shown := shownFinding{Finding: f, Anchor: fmt.Sprint(anchor, "-", i+1), Mark: mark, Open: i < open}
		if p.Replayed == nil {
			shown.Sequence = p.sequenceOf(f.Timeline, f.Chat)
		}
		section.Findings = append(section.Findings, shown)
	}
	return []findingSection{section}
}

func headlineOf(report *Report) (entry, string) {
	look, label, why := verdictOf(report)
	tone := map[style]tone{green: good, red: bad, yellow: doubtful}[look]
	return entry{label[:1] + strings.ToLower(label[1:]), tone}, why
}
