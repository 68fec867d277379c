package conformance

import (
	"slices"

	"github.com/conform/conform/crashsim"
)

// cast gives a failed case one more cause for each finding that it could stand for: that of its
// first violation, and that of the first which the baseline lacks. Each cause is confirmed, so the
// case that a finding shows has run alone, however the run is split.
func (s *survey) cast(seen *observation, h *crashsim.History) {
	if len(seen.Violations) == 0 {
		return
	}
	first := seen.Violations[0]
	seen.roles = []cause{{first.Rule, "first: " + first.Cause}}
	if s.allowed == nil {
		return
	}
	described := describeAll(seen.Violations)
	if unknown := s.allowed.unknown(h.Plan.ID, described); len(unknown) > 0 {
		fresh := seen.Violations[slices.Index(described, unknown[0])]
		seen.roles = append(seen.roles, cause{fresh.Rule, "new: " + fresh.Cause})
		if seen.timeline != nil {
			seen.timeline = timeline(h, fresh.Evidence, false)
		}
	}
}
