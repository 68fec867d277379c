package conformance

import (
	"regexp"
	"regexp/syntax"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/scenarios"
)

// selection says which cases are reported, and which are run only because others
// are made from their histories.
type selection struct {
	wants   func(id string) bool
	follows func(scenarios.Case) bool
	// schedules is the number of the last random case.
	schedules int
	// saved, if set, is run in place of the catalogue.
	saved  *crashsim.SavedPlan
	replay bool
}

func focusedOn(focus *regexp.Regexp, schedules int) selection {
	if focus == nil {
		return selection{wants: func(string) bool { return true }, follows: scenarios.Case.Leads, schedules: schedules}
	}
	prefix := anchoredPrefix(focus)
	return selection{wants: focus.MatchString, follows: func(c scenarios.Case) bool { return c.MayLeadTo(prefix) }, schedules: schedules}
}

// anchoredPrefix is the text that every match starts an id with, if the pattern plainly says.
func anchoredPrefix(focus *regexp.Regexp) string {
	parsed, err := syntax.Parse(focus.String(), syntax.Perl)
	if err != nil || parsed.Op != syntax.OpConcat || parsed.Sub[0].Op != syntax.OpBeginText {
		return ""
	}
	if first := parsed.Sub[1]; first.Op == syntax.OpLiteral && first.Flags&syntax.FoldCase == 0 {
		return string(first.Rune)
	}
	return ""
}

func only(caseID string) selection {
	return selection{
		wants:     func(id string) bool { return id == caseID },
		follows:   func(c scenarios.Case) bool { return c.LeadsTo(caseID) },
		schedules: scenarios.ScheduleNumber(caseID),
		replay:    true,
	}
}
