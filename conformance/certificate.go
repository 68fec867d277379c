package conformance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func (s *survey) certificate(simplestFirst []*result) reports.Certificate {
	adapter := s.runner.Adapter()
	certificate := reports.Certificate{
		Adapter: cmp.Or(adapter.Name, "adapter"), AdapterVersion: adapter.Version, Platform: s.runner.Profile().Name,
		ConformVersion: Version, Seed: s.Seed, Partial: s.Focus != nil || s.replay,
		Guarantee: reports.NotShown, Kinds: []reports.KindGuarantee{},
		Capabilities: s.capabilities(), Gaps: s.gaps(),
	}
	certificate.Origin, certificate.Inbound = s.origin(certificate), s.inbound(certificate)
	for _, kind := range []lifecycle.UnitKind{lifecycle.UnitText, lifecycle.UnitMedia, lifecycle.UnitVoice, lifecycle.UnitCard} {
		if evidence := s.evidenceFor(kind, simplestFirst); evidence.sends > 0 {
			guarantee, reason := s.guarantee(kind, evidence)
			certificate.Kinds = append(certificate.Kinds, reports.KindGuarantee{Kind: string(kind), Guarantee: guarantee, Reason: reason, Copies: evidence.copies})
			if kind == lifecycle.UnitText {
				certificate.Guarantee = guarantee
			}
		}
	}
	return certificate
}

// evidence is what the run's sends of one kind came to.
type evidence struct {
	sends, inDoubt, parked, copies int
	broken                         *rules.Rule
}

func (s *survey) evidenceFor(kind lifecycle.UnitKind, simplestFirst []*result) (e evidence) {
	hasKeys := s.runner.Adapter().Capabilities.Delivery.IdempotencyKey
	for _, r := range simplestFirst {
		for _, send := range r.Sends {
			if send.Kind != kind {
				continue
			}
			e.sends++
			e.copies += send.Copies
			if send.InDoubt {
				e.inDoubt++
			}
			// A send that is parked only because the plan hid the adapter's keys, or let them
			// run out, says nothing against them.
			outOfKeys := r.Plan.WithoutKeys || slices.ContainsFunc(r.Plan.Crashes, func(c crashsim.Crash) bool { return c.Downtime > 0 })
			// Nor does one in a random plan, whose recovery may itself have been refused.
			if send.Parked && (!outOfKeys || !hasKeys) && !r.Plan.Tentative {
				e.parked++
			}
			for _, v := range r.Violations {
				if e.broken == nil && strings.HasPrefix(v.Rule.ID, "delivery.") {
					e.broken = v.Rule
				}
			}
		}
	}
	return e
}

func (s *survey) guarantee(kind lifecycle.UnitKind, e evidence) (reports.Guarantee, string) {
	declared, profile := s.runner.Adapter().Capabilities.Delivery, s.runner.Profile()
	switch {
	case e.broken != nil:
		return reports.None, e.broken.ID + " is broken"
	case e.parked > 0 && e.copies > 0:
		return reports.None, "some sends whose answer was lost showed twice, and others stayed parked"
	case e.parked > 0:
		return reports.AtMostOnce, "a send whose answer is lost is parked for an operator: " + whyParked(kind, declared, profile)
	case e.copies > 0:
		return reports.AtLeastOnce, fmt.Sprintf("a send whose answer is lost is sent again, as replayUnknown asks; that made %d copies", e.copies)
	case e.inDoubt == 0:
		return reports.NotShown, "no case that ran lost the answer to such a send"
	case declared.IdempotencyKey:
		return reports.ExactlyOnce, "a send whose answer is lost is sent again under the same key, and shows once"
	case declared.Reconcile:
		return reports.ExactlyOnce, "a send whose answer is lost is looked up through reconciliation, and sent again only if it is not there"
	case declared.ReplayUnknown:
		return reports.AtLeastOnce, "a send whose answer is lost is sent again, as replayUnknown asks"
	default:
		return reports.AtMostOnce, "a send that a crash interrupts is parked for an operator: " + whyParked(kind, declared, profile)
	}
}

func whyParked(kind lifecycle.UnitKind, declared lifecycle.DeliveryCapabilities, profile *fake.Profile) string {
	findable := profile.Kinds[fake.Kind(kind)].Findable
	switch {
	case profile.IdempotencyKeys && !declared.IdempotencyKey:
		return profile.Title + " has idempotency keys, so delivery.idempotencyKey would make it exactly-once"
	case findable && !declared.Reconcile:
		return profile.Title + " can find a sent message again, so delivery.reconcile would make it exactly-once"
	case findable || profile.IdempotencyKeys:
		return "the adapter's key or look-up did not settle it, though " + profile.Title + " allows that"
	case slices.Contains([]lifecycle.UnitKind{lifecycle.UnitMedia, lifecycle.UnitVoice}, kind) && profile.Kinds[fake.Text].Findable:
		return profile.Title + " has no idempotency key, and a file cannot carry a key to find it by"
	default:
		return profile.Title + " has no idempotency key and no way to look up what a bot has sent, so no adapter can do better without risking a duplicate"
	}
}
