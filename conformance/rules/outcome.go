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
	// LostPreview says that a preview stayed because its id was lost, and LostNotice that a
	// notice is not in the registry for that reason.
	LostPreview, LostNotice bool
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
	outcome.LostPreview = slices.ContainsFunc(s.previews, func(p *post) bool { return !p.Deleted && q.lostTrackOf(s, p) })
	outcome.LostNotice = s.Message.Origin.IsNotice() && q.declared.Origin == lifecycle.OriginRegistry &&
		slices.ContainsFunc(s.posts, func(p *post) bool { return !q.canKnow(s, p) })
	if !s.reworked {
		outcome.Copies = min(s.extra, q.copiesAllowed(s))
	}
	return outcome
}
