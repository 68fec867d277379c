package reports

import (
	"fmt"
	"slices"
	"strings"
)

var changeHeadings = map[ChangeKind]string{
	NewFailure: "new", Mended: "mended", LostCapability: "lost", WeakerGuarantee: "weaker", UnmetRequirement: "unmet", Gain: "gained", Note: "note",
}

// known is brief, since the team has seen it before.
func (s *screen) known(f Finding) {
	s.put(yellow, "KNOWN")
	s.line(bold, "  %s  %s", f.Rule, count(f.Count, "case", "cases"))
	s.cause(f)
	if f.Excuse != "" {
		s.paragraph(plain, "  Reason: ", f.Excuse)
	}
	s.replay(f)
}

func (s *screen) gate(g *Gate) {
	if g == nil {
		return
	}
	s.blank()
	if len(g.Required) > 0 {
		s.paragraph(bold, "Required: ", strings.Join(g.Required, ", "))
	}
	switch {
	case g.Updated:
		s.line(bold, "Updated the baseline %s", g.Baseline)
	case g.Baseline != "" && len(g.Changes) == 0:
		s.line(bold, "Nothing changed since the baseline %s", g.Baseline)
	case g.Baseline != "":
		s.line(bold, "Against the baseline %s", g.Baseline)
	}
	for _, change := range g.Changes {
		look := dim
		if change.Fails {
			look = plain
		}
		s.paragraph(look, fmt.Sprintf("  %-7s ", changeHeadings[change.Kind]), change.Text)
	}
	if g.Update != "" {
		s.line(plain, "  To accept this: %s", g.Update)
	}
	s.blank()
}

// gateFaults words what fails a run at its gate, beside the rules.
func gateFaults(g *Gate) (faults []string) {
	if g == nil {
		return nil
	}
	for _, change := range g.Changes {
		fault := map[ChangeKind]string{
			Mended:           "the baseline is out of date",
			LostCapability:   change.Subject + " is lost",
			WeakerGuarantee:  change.Subject + " is weaker",
			UnmetRequirement: change.Subject + " is required",
		}[change.Kind]
		if change.Fails && fault != "" && !slices.Contains(faults, fault) {
			faults = append(faults, fault)
		}
	}
	return faults
}
