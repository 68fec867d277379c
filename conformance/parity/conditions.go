package parity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// condition is one thing that must hold before the switch.
type condition struct {
	id string
	// promise is for an adapter's two paths, and sameness for two adapters.
	promise, sameness string
	// evidence says what was compared, and fix how the two paths are usually brought together.
	evidence, fix string
}

var (
	rendering = &condition{
		id: "rendering", promise: "The durable path renders and transports as the direct path does.", sameness: "Both render and transport alike.",
		evidence: "the requests, and what humans see",
		fix:      "Have deliver, render and send share one renderer and one way of building a request.",
	}
	localEffects = &condition{
		id: "local-effects", promise: "Local effects after a send are kept.", sameness: "Both have the same local effects after a send.",
		evidence: "a second message and, where the adapter receives, the echo and the human's next message",
		fix:      "Do what deliver does after a send in afterSendSuccess too, and declare delivery.hooks.",
	}
	receipts = &condition{
		id: "receipts", promise: "Receipts hold every platform id.", sameness: "Both give the same receipts.",
		evidence: "the parts of each receipt, and the messages in the chat",
		fix:      "Return from send all that deliver returns for the same messages.",
	}
	prepared = &condition{
		id: "prepared", promise: "A prepared dispatcher sends its finals through the send context, or is outside the guarantee.",
		sameness: "Both dispatchers use the send context alike.",
		evidence: "who makes each post, and the chat after a crash at each point of deliver",
		fix:      "Hand every final to submit, under an id that is the same each time. Or leave delivery.prepared undeclared, and deliver outside the guarantee.",
	}
	fallback = &condition{
		id: "fallback", promise: "A fallback delivers every payload.", sameness: "Both fall back alike.",
		evidence: "the chat, when the platform refuses a rich form",
		fix:      "Report the refusal as invalid_payload, declare delivery.fallback, and render every payload plainly when asked for the fallback.",
	}
	oneIntent = &condition{
		id: "one-intent", promise: "A durable fallback is recorded as one replayable intent.", sameness: "Both recover alike from a crash in a fallback.",
		evidence: "the chat after a crash at each point of a fallback",
		fix:      "Submit the whole message once, and leave the fallback to render.",
	}
	// promises is only for two adapters.
	promises = &condition{
		id: "promises", sameness: "Both declare the same capabilities, and keep the same guarantees.",
		evidence: "the declarations, and what crashes and lost answers come to",
	}
)

func (s *study) conditions() (described []reports.Condition) {
	all := []*condition{rendering, localEffects, receipts, prepared, fallback, oneIntent}
	if s.Against != nil {
		all = append(all, promises)
	}
	for _, c := range all {
		d := reports.Condition{ID: c.id, Promise: c.promise, Differences: s.differences(c)}
		if s.Against != nil {
			d.Promise = c.sameness
		}
		d.State, d.Evidence = s.state(c)
		described = append(described, d)
	}
	return described
}

func (s *study) count(keep func(*pair) bool) (count int) {
	for _, p := range s.pairs {
		if keep(p) {
			count++
		}
	}
	return count
}

func (s *study) state(c *condition) (reports.ConditionState, string) {
	measured := s.count(func(p *pair) bool { return slices.Contains(p.measured, c) })
	differing := s.count(func(p *pair) bool { return p.finding(c) != nil })
	doubted := s.count(func(p *pair) bool { return p.doubt != "" && p.bearsOn(c) })
	compared := fmt.Sprintf("Compared in %s: %s.", cases(measured), c.evidence)
	switch undriven := s.undriven(scenarios.Receive); {
	case !s.comparable():
		return reports.NotApplicable, "The adapter has no direct path."
	case differing > 0:
		return reports.Unmet, fmt.Sprintf("%s It fails in %d.", compared, differing)
	case doubted > 0:
		return reports.NotMeasured, fmt.Sprintf("It held in %s, and could not be judged in %d.", cases(measured), doubted)
	case c == prepared && !s.left.has(scenarios.Prepared) && !s.right.has(scenarios.Prepared):
		return reports.NotApplicable, "No prepared dispatcher is declared. What is still sent by deliver is outside the guarantee."
	case measured == 0 && (c == fallback || c == oneIntent) && s.hasNoFallback():
		return reports.NotApplicable, "Neither side has a fallback: no rich form is sent that the platform can refuse, or both give up when it does."
	case measured == 0:
		return reports.NotMeasured, "No case that ran could show it."
	case c == localEffects && undriven != "":
		return reports.NotMeasured, fmt.Sprintf("A second message was sent alike in %s. Echoes and followed threads were not seen: %s.", cases(measured), undriven)
	default:
		return reports.Met, compared + s.leftOut(c)
	}
}

// leftOut names what the adapter has, and no case for the condition could use.
func (s *study) leftOut(c *condition) string {
	var names []string
	for _, p := range s.pairs {
		if p.missing != nil && p.bearsOn(c) && s.undriven(p.missing) != "" && !slices.Contains(names, p.missing.Name) {
			names = append(names, p.missing.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " Not tried: " + strings.Join(names, ", ") + "."
}

func cases(count int) string {
	if count == 1 {
		return "1 case"
	}
	return fmt.Sprint(count, " cases")
}

// undriven says why a capability that an adapter has could not be tried on both sides.
func (s *study) undriven(capability *scenarios.Capability) string {
	for _, c := range []*contender{s.right, s.left} {
		if reason := c.terms.NotDriven[capability.Name]; reason != "" {
			return reason
		}
	}
	if s.left.has(capability) != s.right.has(capability) {
		return "only one of the adapters declares " + capability.Name
	}
	return ""
}

// hasNoFallback can be known only if both sides were tried with every form.
func (s *study) hasNoFallback() bool {
	return s.whole() && !slices.ContainsFunc(s.pairs, func(p *pair) bool {
		return p.doubt != "" || slices.Contains(p.measured, fallback) || p.finding(rendering) != nil || p.finding(prepared) != nil
	})
}

func (s *study) whole() bool { return s.Focus == nil && s.Case == "" && !s.abandoned }

// differences shows each cause by the simplest pair that was confirmed.
func (s *study) differences(c *condition) (differences []reports.Difference) {
	for _, p := range s.pairs {
		f := p.finding(c)
		if f == nil || !p.confirmed || slices.ContainsFunc(differences, func(d reports.Difference) bool { return d.What == f.what }) {
			continue
		}
		d := reports.Difference{Case: p.id, What: f.what, Left: f.left, Right: f.right, Fix: f.fix, Replay: s.replay(p)}
		d.Count = s.count(func(other *pair) bool { return slices.Contains(other.causes(), f.cause) })
		if d.Fix == "" && s.Against == nil {
			d.Fix = c.fix
		}
		differences = append(differences, d)
	}
	return differences
}

func (s *study) replay(p *pair) string {
	if s.TwinCommand == nil {
		return ""
	}
	return s.TwinCommand(p.id)
}
