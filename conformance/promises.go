package conformance

import (
	"fmt"
	"slices"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

func stateOf(capability *scenarios.Capability, certificate reports.Certificate) reports.State {
	i := slices.IndexFunc(certificate.Capabilities, func(c reports.Capability) bool { return c.Name == capability.Name })
	return certificate.Capabilities[i].State
}

// origin is the declared way only once the run has proven it.
func (s *survey) origin(certificate reports.Certificate) string {
	if stateOf(scenarios.Origin, certificate) != reports.StateProven {
		return lifecycle.OriginNone
	}
	return s.runner.Adapter().Capabilities.Origin
}

func (s *survey) inbound(certificate reports.Certificate) *reports.Inbound {
	policy := s.runner.Adapter().Capabilities.Receive.AckPolicy.Kind
	inbound := &reports.Inbound{AckPolicy: string(policy)}
	crashed := slices.ContainsFunc(s.results, func(r *result) bool { return r.Plan.Listens && len(r.Plan.Crashes) > 0 && r.runs > 0 })
	switch state := stateOf(scenarios.Receive, certificate); {
	case policy == "":
		return nil
	case state == reports.StateBroken:
		inbound.Guarantee, inbound.Reason = reports.None, "an inbound rule is broken"
	case state != reports.StateProven || !crashed:
		inbound.Guarantee, inbound.Reason = reports.NotShown, "no case that ran crashed while receiving"
	case policy == lifecycle.AckImmediate:
		inbound.Guarantee, inbound.Reason = reports.AtMostOnce, "under the policy immediate, a crash or a broken connection can lose a message"
	default:
		inbound.Guarantee, inbound.Reason = reports.ExactlyOnce, "each message is recorded once, whatever crashes; acknowledged "+string(policy)
	}
	return inbound
}

// gaps words what the run saw go wrong that no adapter could have helped.
func (s *survey) gaps() []string {
	gaps := []string{}
	note := func(met func(rules.Outcome) bool, format string) {
		if slices.ContainsFunc(s.results, func(r *result) bool { return slices.ContainsFunc(r.Sends, met) }) {
			gaps = append(gaps, fmt.Sprintf(format, s.runner.Profile().Title))
		}
	}
	note(func(o rules.Outcome) bool { return o.LostPreview }, "a preview stays in the chat if %s's answer to it is lost and it cannot be looked up")
	note(func(o rules.Outcome) bool { return o.LostNotice }, "a notice is not in the registry if %s's answer to it is lost, and can then prompt a bot")
	return gaps
}
