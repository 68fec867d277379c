package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/internal/stored"
	"github.com/conform/conform/reports"
)

// It is JSON because a YAML file that is cut short still parses, and an update would lose
// its comments.
var baselineFile = stored.Format{
	Name: "baseline", Remedy: "restore it from version control, or delete it and pass --update-baseline",
	VersionField: "formatVersion", Newest: 1, MaxMiB: 16, Strict: true,
}

// baseline is what a team has accepted of an adapter.
type baseline struct {
	FormatVersion  int    `json:"formatVersion"`
	Platform       string `json:"platform"`
	ConformVersion string `json:"conformVersion"`
	Thorough       bool   `json:"thorough"`
	// Guarantees has the level of each kind of unit, of inbound and of origin, if it has one.
	Guarantees    map[string]string `json:"guarantees"`
	Capabilities  []string          `json:"capabilities"`
	KnownFailures []*knownFailure   `json:"knownFailures"`

	// claims holds Guarantees and Capabilities, once they are checked.
	claims []claim
}

// knownFailure is one cause, and where it shows.
type knownFailure struct {
	Rule   string `json:"rule"`
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
	// Flaky is set by hand. The cause may then show anywhere, or not at all.
	Flaky bool `json:"flaky,omitempty"`
	// RandomPlan shows the cause under Seed, if no story does.
	RandomPlan string `json:"randomPlan,omitempty"`
	Seed       uint64 `json:"seed,omitempty"`
	// Troubles and Stories are sorted. One that is left out stands for all.
	Troubles []string `json:"troubles,omitzero"`
	Stories  []string `json:"stories,omitzero"`
}

func (k *knownFailure) breach() breach {
	return breachOf(reports.Violation{Rule: k.Rule, Cause: k.Cause})
}

func readBaseline(path string) (*baseline, error) {
	var b baseline
	if err := baselineFile.Read(path, &b); err != nil {
		return nil, err
	}
	if err := errors.Join(b.readClaims(), b.readFailures()); err != nil {
		return nil, baselineFile.Unreadable(path, err)
	}
	return &b, nil
}

func (b *baseline) readClaims() error {
	if b.Platform = strings.TrimSpace(b.Platform); b.Platform == "" {
		return fmt.Errorf("it names no platform: %s", baselineFile.Remedy)
	}
	for _, subject := range slices.Sorted(maps.Keys(b.Guarantees)) {
		c, err := levelClaim(subject, b.Guarantees[subject])
		if err != nil {
			return err
		}
		b.claims = append(b.claims, c)
	}
	for _, name := range b.Capabilities {
		c, err := capabilityClaim(name)
		if err != nil {
			return err
		}
		b.claims = append(b.claims, c)
	}
	return nil
}

func (b *baseline) readFailures() error {
	listed := map[breach]bool{}
	for i, k := range b.KnownFailures {
		if k == nil || k.Rule == "" || k.Cause == "" {
			return fmt.Errorf("known failure %d needs a rule and a cause, as a report gives them", i+1)
		}
		k.Rule = strings.ToLower(strings.TrimSpace(k.Rule))
		if rules.Find(k.Rule) == nil {
			return fmt.Errorf("there is no rule %q: see conform list rules, or use the release that wrote the file", k.Rule)
		}
		if listed[k.breach()] {
			return fmt.Errorf("%s is listed twice with the cause %q: keep one", k.Rule, k.Cause)
		}
		listed[k.breach()] = true
		slices.Sort(k.Troubles)
		slices.Sort(k.Stories)
	}
	return nil
}

// newBaseline accepts all that a certificate shows, with those failures.
func newBaseline(certificate reports.Certificate, failures map[breach]*knownFailure) *baseline {
	b := &baseline{
		FormatVersion: baselineFile.Newest, Platform: certificate.Platform, ConformVersion: certificate.ConformVersion, Thorough: certificate.Thorough,
		Guarantees: map[string]string{}, Capabilities: []string{}, KnownFailures: []*knownFailure{}, claims: claimsOf(certificate),
	}
	for _, c := range b.claims {
		if c.level == proven {
			b.Capabilities = append(b.Capabilities, c.subject)
		} else {
			b.Guarantees[c.subject] = c.level
		}
	}
	slices.Sort(b.Capabilities)
	for _, key := range sortedBreaches(failures) {
		b.KnownFailures = append(b.KnownFailures, failures[key])
	}
	return b
}

func (b *baseline) write(path string) error {
	return stored.Replace(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(b)
	})
}
