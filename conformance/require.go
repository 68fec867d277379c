package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// requirements is what a certificate must show, whatever a baseline excuses.
type requirements []claim

// parseRequirements takes lists with commas in them, and drops what is repeated.
func parseRequirements(lists []string) (required requirements, _ error) {
	for _, list := range lists {
		for text := range strings.SplitSeq(list, ",") {
			c, err := parseRequirement(strings.TrimSpace(text))
			if err != nil {
				return nil, fmt.Errorf("cannot require %q: %w", text, err)
			}
			if !slices.Contains(required, c) {
				required = append(required, c)
			}
		}
	}
	return required, nil
}

func parseRequirement(text string) (claim, error) {
	if subject, level, found := strings.Cut(text, "="); found {
		return levelClaim(subject, level)
	}
	if c, err := levelClaim(string(lifecycle.UnitText), text); err == nil {
		return c, nil
	}
	c, err := capabilityClaim(text)
	switch subject := strings.ToLower(text); {
	case err == nil:
		return c, nil
	case slices.Contains(subjects, subject):
		return c, fmt.Errorf("say which guarantee, as in %s=%s", subject, reports.ExactlyOnce)
	default:
		return c, fmt.Errorf("it is no guarantee, such as exactly-once or media=at-most-once, and %w", err)
	}
}

// check notes in the outcome what the certificate lacks, in place of what an earlier check noted.
func (required requirements) check(certificate reports.Certificate, outcome *reports.Gate) {
	outcome.Changes = slices.DeleteFunc(outcome.Changes, func(c reports.Change) bool {
		return c.Kind == reports.UnmetRequirement || c.Kind == reports.Note && slices.Contains(outcome.Required, c.Subject)
	})
	outcome.Required = nil
	for _, c := range required {
		outcome.Required = append(outcome.Required, c.String())
		level, reason := c.shownBy(certificate)
		switch {
		case certificate.Partial && isUnmeasured(level):
			outcome.Changes = append(outcome.Changes, reports.Change{
				Kind: reports.Note, Subject: c.String(), Text: c.String() + " is required, and this partial run did not settle it.",
			})
		case !c.isMetBy(level):
			outcome.Changes = append(outcome.Changes, reports.Change{
				Kind: reports.UnmetRequirement, Subject: c.String(), Fails: true,
				Text: fmt.Sprintf("%s is required to be %s, and is %s.", c.subject, c.level, worded(level, reason)),
			})
		}
	}
}
