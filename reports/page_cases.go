package reports

// caseList is the cases as data, from which page/cases.js shows the few that a reader asks
// for. Elements for them all would make a large report slow to open.
type caseList struct {
	// Statuses is in order of gravity.
	Statuses []Status         `json:"statuses"`
	Marks    map[Status]entry `json:"marks"`
	// Cells holds the cases of each cell, by its number.
	Cells [][]listedCase `json:"cells"`
}

type listedCase struct {
	ID     string     `json:"id"`
	Status Status     `json:"status"`
	Notes  []caseNote `json:"notes,omitempty"`
}

type caseNote struct {
	Text string `json:"text"`
	// Finding is the anchor of the finding that explains it.
	Finding string `json:"finding,omitempty"`
}

func caseListOf(cells []*cell, sections []findingSection) *caseList {
	anchors := map[Violation]string{}
	for _, section := range sections {
		for _, f := range section.Findings {
			anchors[Violation{Rule: f.Rule, Cause: f.Cause}] = f.Anchor
		}
	}
	list := &caseList{Statuses: gravestFirst, Marks: statusMarks, Cells: make([][]listedCase, len(cells))}
	for i, cell := range cells {
		for _, c := range cell.cases {
			list.Cells[i] = append(list.Cells[i], listedCase{ID: oneLine(c.ID), Status: c.Status, Notes: notesOf(c, anchors)})
		}
	}
	return list
}

func notesOf(c *Case, anchors map[Violation]string) (notes []caseNote) {
	note := func(label string, violations []Violation) {
		for _, v := range violations {
			notes = append(notes, caseNote{oneLine(label + v.Rule + ": " + v.Message), anchors[Violation{Rule: v.Rule, Cause: v.Cause}]})
		}
	}
	note("", c.Violations)
	note("Warning: ", c.Warnings)
	if c.Reason != "" {
		notes = append(notes, caseNote{Text: oneLine(sentence(c.Reason))})
	}
	if c.Plan != "" {
		notes = append(notes, caseNote{Text: oneLine("Shrunk, and saved as " + c.Plan)})
	}
	return notes
}
