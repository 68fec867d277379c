package conformance

import (
	"fmt"
	"slices"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

func stateOf(capability *scenarios.Capability, certificate reports.Certificate) reports.State {
	state, _ := stateIn(certificate, capability.Name)
	return reports.State(state)
}

// origin is the declared way only once the run has proven it.
func (e *evidence) origin(certificate reports.Certificate) string {
	if stateOf(scenarios.Origin, certificate) != reports.StateProven {
		return lifecycle.OriginNone
	}
	return e.Setup.Declared.Origin
}

func (e *evidence) inbound(certificate reports.Certificate) *reports.Inbound {
	policy := e.Setup.Declared.Receive.AckPolicy.Kind
	inbound := &reports.Inbound{AckPolicy: string(policy)}
	crashed := slices.ContainsFunc(e.Records, func(r *record) bool { return r.CrashedListening })
	switch state := stateOf(scenarios.Receive, certificate); {
	case policy == "":
		return nil
	case state == reports.StateBroken:
		inbound.Guarantee, inbound.Reason = reports.None, "an inbound rule"+isBroken
	case state != reports.StateProven || !crashed:
		inbound.Guarantee, inbound.Reason = reports.NotShown, "no case that ran crashed while receiving"
	case policy == lifecycle.AckImmediate:
		inbound.Guarantee, inbound.Reason = reports.AtMostOnce, "under the policy immediate, a crash or a broken connection can lose a message"
	default:
		inbound.Guarantee, inbound.Reason = reports.ExactlyOnce, "each message is recorded once, whatever crashes; acknowledged "+string(policy)
	}
	return inbound
}

// gaps words where the fake stops short of the real wire, and what the run saw go wrong that no adapter could have helped.
func (e *evidence) gaps() []string {
	gaps := []string{}
	if e.profile.Seam != "" {
		gaps = append(gaps, e.profile.Seam)
	}
	note := func(met func(send) bool, format string) {
		if slices.ContainsFunc(e.Records, func(r *record) bool { return slices.ContainsFunc(r.Sends, met) }) {
			gaps = append(gaps, fmt.Sprintf(format, e.profile.Title))
		}
	}
	note(func(o send) bool { return o.LostPreview }, "a preview stays in the chat if %s's answer to it is lost and it cannot be looked up")
	note(func(o send) bool { return o.LostNotice }, "a notice is not in the registry if %s's answer to it is lost, and can then prompt a bot")
	return gaps
}
