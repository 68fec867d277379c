package conformance

import (
	"regexp"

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
	return selection{wants: focus.MatchString, follows: func(c scenarios.Case) bool { return c.MayLeadTo("", focus) }, schedules: schedules}
}

func only(caseID string) selection {
	return selection{
		wants:     func(id string) bool { return id == caseID },
		follows:   func(c scenarios.Case) bool { return c.LeadsTo(caseID) },
		schedules: scenarios.ScheduleNumber(caseID),
		replay:    true,
	}
}
