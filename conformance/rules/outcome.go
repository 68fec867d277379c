package rules

import (
	"slices"

	"github.com/conform/conform/lifecycle"
)

// Outcome is what one message shows of the adapter's guarantee.
type Outcome struct {
	// Kind is that of its richest payload.
	Kind lifecycle.UnitKind
	// InDoubt says that the engine had to deal with not knowing whether it landed.
	InDoubt bool
	Parked  bool
	// Copies counts the duplicates that replayUnknown covers.
	Copies int
}

func (q *inquiry) outcome(s *send) Outcome {
	outcome := Outcome{Kind: lifecycle.UnitText, Parked: s.Intent.Parked}
	for _, payload := range s.Message.Payloads {
		if kind := payload.Kind(); kind != lifecycle.UnitText {
			outcome.Kind = kind
		}
	}
	outcome.InDoubt = s.Intent.Parked || slices.ContainsFunc(s.posts, func(p *post) bool {
		return !p.request.Acknowledged() || p.call != nil && p.call.Lost
	})
	if !s.reworked {
		outcome.Copies = min(s.extra, q.copiesAllowed(s))
	}
	return outcome
}
