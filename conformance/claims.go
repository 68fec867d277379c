package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// claim is one thing that a certificate can show: a kind of unit, inbound or origin at a
// level, or a capability at the level proven.
type claim struct{ subject, level string }

const (
	inbound, origin = "inbound", "origin"
	proven          = string(reports.StateProven)
	notDeclared     = string(reports.StateNotDeclared)
	notShown        = string(reports.NotShown)
	none            = string(reports.None)
)

var (
	// subjects holds what has a level, in the order of a certificate.
	subjects = []string{string(lifecycle.UnitText), string(lifecycle.UnitMedia), string(lifecycle.UnitVoice), string(lifecycle.UnitCard), inbound, origin}
	// In each of these the first level meets all the others, and they meet only themselves.
	guarantees = []string{string(reports.ExactlyOnce), string(reports.AtLeastOnce), string(reports.AtMostOnce)}
	origins    = []string{lifecycle.OriginNative, lifecycle.OriginRegistry}
)

func levelsOf(subject string) []string {
	if subject == origin {
		return origins
	}
	return guarantees
}

// levelClaim reads a subject and its level, in any letter case.
func levelClaim(subject, level string) (claim, error) {
	c := claim{strings.ToLower(strings.TrimSpace(subject)), strings.ToLower(strings.TrimSpace(level))}
	if !slices.Contains(subjects, c.subject) {
		return c, fmt.Errorf("%q has no guarantee: choose from %s", subject, strings.Join(subjects, ", "))
	}
	if levels := levelsOf(c.subject); !slices.Contains(levels, c.level) {
		return c, fmt.Errorf("%s cannot be %q: choose from %s", c.subject, level, strings.Join(levels, ", "))
	}
	return c, nil
}

// capabilityClaim reads the name of a capability, in any letter case.
func capabilityClaim(name string) (claim, error) {
	name = strings.TrimSpace(name)
	if strings.EqualFold(name, "threads.topic") || strings.EqualFold(name, "threads.nativeThread") {
		name = scenarios.Threads.Name
	}
	var names []string
	for _, p := range proofs {
		if strings.EqualFold(p.Name, name) {
			return claim{p.Name, proven}, nil
		}
		names = append(names, p.Name)
	}
	return claim{}, fmt.Errorf("there is no capability %q: choose from %s", name, strings.Join(names, ", "))
}

// claimsOf lists all that a certificate shows.
func claimsOf(certificate reports.Certificate) (claims []claim) {
	for _, subject := range subjects {
		if level, _ := (claim{subject: subject}).shownBy(certificate); slices.Contains(levelsOf(subject), level) {
			claims = append(claims, claim{subject, level})
		}
	}
	for _, capability := range certificate.Capabilities {
		if capability.State == reports.StateProven {
			claims = append(claims, claim{capability.Name, proven})
		}
	}
	return claims
}

// shownBy gives the level that a certificate has for the claim's subject, and maybe why.
func (c claim) shownBy(certificate reports.Certificate) (level, reason string) {
	switch {
	case c.level == proven:
		return stateIn(certificate, c.subject)
	case c.subject == origin && certificate.Origin == lifecycle.OriginNone:
		return stateIn(certificate, scenarios.Origin.Name)
	case c.subject == origin:
		return certificate.Origin, ""
	case c.subject == inbound && certificate.Inbound == nil:
		return notDeclared, "the adapter does not receive"
	case c.subject == inbound:
		return string(certificate.Inbound.Guarantee), certificate.Inbound.Reason
	}
	if i := slices.IndexFunc(certificate.Kinds, func(k reports.KindGuarantee) bool { return k.Kind == c.subject }); i >= 0 {
		return string(certificate.Kinds[i].Guarantee), certificate.Kinds[i].Reason
	}
	return notShown, "no case that ran sent any"
}

func stateIn(certificate reports.Certificate, name string) (state, reason string) {
	if i := slices.IndexFunc(certificate.Capabilities, func(c reports.Capability) bool { return c.Name == name }); i >= 0 {
		return string(certificate.Capabilities[i].State), certificate.Capabilities[i].Reason
	}
	return notDeclared, ""
}

func (c claim) isMetBy(level string) bool {
	return level == c.level || c.level != proven && level == levelsOf(c.subject)[0]
}

// isUnmeasured reports whether a level says only that the cases which ran did not settle it.
func isUnmeasured(level string) bool {
	return level == notShown || level == string(reports.StateNotTested)
}

// worded gives a level as it stands in a sentence.
func worded(level, reason string) string {
	if level = strings.Replace(level, "not-", "not ", 1); reason == "" {
		return level
	}
	return level + ": " + reason
}

func (c claim) String() string {
	if c.level == proven {
		return c.subject
	}
	return c.subject + "=" + c.level
}
