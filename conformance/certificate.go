package conformance

import (
	"fmt"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// isBroken ends the reason for a guarantee that a failure took away.
const isBroken = " is broken"

func (e *evidence) certificate() reports.Certificate {
	certificate := reports.Certificate{
		Adapter: e.Setup.Adapter, AdapterVersion: e.Setup.AdapterVersion, Platform: e.Setup.Platform,
		ConformVersion: e.Setup.ConformVersion, Seed: e.Setup.Seed, Partial: e.partial, Thorough: e.Setup.Thorough,
		Guarantee: reports.NotShown, Kinds: []reports.KindGuarantee{},
		Capabilities: e.capabilities(), Gaps: e.gaps(),
	}
	if e.bot != nil {
		e.certifyBot(&certificate)
		return certificate
	}
	certificate.Origin, certificate.Inbound = e.origin(certificate), e.inbound(certificate)
	for _, kind := range []lifecycle.UnitKind{lifecycle.UnitText, lifecycle.UnitMedia, lifecycle.UnitVoice, lifecycle.UnitCard} {
		if t := e.tally(kind); t.sends > 0 {
			guarantee, reason := t.guarantee(kind, e.Setup.Declared.Delivery, e.profile)
			certificate.Kinds = append(certificate.Kinds, reports.KindGuarantee{Kind: string(kind), Guarantee: guarantee, Reason: reason, Copies: t.copies})
			if kind == lifecycle.UnitText {
				certificate.Guarantee = guarantee
			}
		}
	}
	return certificate
}

// tally is what the run's sends of one kind came to.
type tally struct {
	sends, inDoubt, parked, copies int
	// broken is the first delivery rule that one of them broke.
	broken string
}

func (e *evidence) tally(kind lifecycle.UnitKind) (t tally) {
	for _, r := range e.Records {
		for _, send := range r.Sends {
			if send.Kind != kind {
				continue
			}
			t.sends++
			t.copies += send.Copies
			if send.InDoubt {
				t.inDoubt++
			}
			if send.Parked {
				t.parked++
			}
			for _, v := range r.Violations {
				if t.broken == "" && strings.HasPrefix(v.Rule, "delivery.") {
					t.broken = v.Rule
				}
			}
		}
	}
	return t
}

func (t tally) guarantee(kind lifecycle.UnitKind, declared lifecycle.DeliveryCapabilities, profile *fake.Profile) (reports.Guarantee, string) {
	switch {
	case t.broken != "":
		return reports.None, t.broken + isBroken
	case t.parked > 0 && t.copies > 0:
		return reports.None, "some sends whose answer was lost showed twice, and others stayed parked"
	case t.parked > 0:
		return reports.AtMostOnce, "a send whose answer is lost is parked for an operator: " + whyParked(kind, declared, profile)
	case t.copies > 0:
		return reports.AtLeastOnce, fmt.Sprintf("a send whose answer is lost is sent again, as replayUnknown asks; that made %d copies", t.copies)
	case t.inDoubt == 0:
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
