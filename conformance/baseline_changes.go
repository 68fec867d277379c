package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/reports"
)

// changes words each way in which the run differs from the baseline.
func (c *comparison) changes() []reports.Change {
	fresh := c.newFailures()
	return slices.Concat(fresh, c.losses(len(fresh) > 0), c.mendings(), c.gains(), c.notes())
}

func (c *comparison) newFailures() (changes []reports.Change) {
	var order []breach
	cases := map[breach][]string{}
	for _, r := range c.records {
		// The rest follow from the first, as they do in a finding.
		if unknown := c.unknown(r.ID, r.Violations); len(unknown) > 0 {
			key := breachOf(unknown[0])
			if cases[key] == nil {
				order = append(order, key)
			}
			cases[key] = append(cases[key], r.ID)
		}
	}
	for _, key := range order {
		text := fmt.Sprintf("%s breaks in %s: %s.", key.rule, counted(cases[key]), key.cause)
		if k := c.known[key]; k != nil {
			text = fmt.Sprintf("%s has spread, and now also breaks %s: %s.", key.rule, beyond(c.seen[key], k), key.cause)
		}
		changes = append(changes, reports.Change{Kind: reports.NewFailure, Subject: key.rule, Text: text, Fails: true})
	}
	return changes
}

func counted(cases []string) string {
	if len(cases) == 1 {
		return cases[0]
	}
	return fmt.Sprintf("%d cases", len(cases))
}

// beyond words the stories and troubles that one failure has, and the other lacks.
func beyond(k, other *knownFailure) string {
	var parts []string
	add := func(word string, names, others []string) {
		if extra := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return allows(others, name) }); len(extra) > 0 {
			parts = append(parts, word+" "+some(extra))
		}
	}
	add("in", k.Stories, other.Stories)
	add("under", k.Troubles, other.Troubles)
	if len(parts) == 0 {
		return "with no trouble, or by a hang"
	}
	return strings.Join(parts, ", and ")
}

func (c *comparison) mendings() (changes []reports.Change) {
	if !c.whole || c.baseline.Thorough && !c.report.Certificate.Thorough {
		return nil
	}
	// A new failure may end a case before it comes to the known one.
	spots := c.blindSpots(c.isNew)
	for _, key := range sortedBreaches(c.known) {
		k, where := c.known[key], ""
		if left := c.remains(k, spots); left != nil {
			if len(left.Stories) == len(k.Stories) && len(left.Troubles) == len(k.Troubles) {
				continue
			}
			where = " " + beyond(k, left)
		}
		changes = append(changes, reports.Change{
			Kind: reports.Mended, Subject: key.rule, Fails: true,
			Text: fmt.Sprintf("%s is known to fail, and now passes%s: %s.", key.rule, where, key.cause),
		})
	}
	return changes
}

func (c *comparison) losses(failsAnew bool) (changes []reports.Change) {
	for _, accepted := range c.baseline.claims {
		level, reason := accepted.shownBy(c.report.Certificate)
		if accepted.isMetBy(level) || isUnmeasured(level) && !c.whole {
			continue
		}
		change := reports.Change{
			Kind: reports.WeakerGuarantee, Subject: accepted.subject, Fails: true,
			Text: fmt.Sprintf("%s was %s, and is now %s.", accepted.subject, accepted.level, worded(level, reason)),
		}
		if accepted.level == proven {
			change.Kind = reports.LostCapability
		}
		// A random plan mixes a known failure with whatever else its seed draws.
		if !failsAnew && (level == string(reports.StateBroken) || level == none && strings.HasSuffix(reason, isBroken)) {
			change.Fails, change.Text = false, change.Text+" A known failure did that."
		}
		changes = append(changes, change)
	}
	return changes
}

func (c *comparison) gains() (changes []reports.Change) {
	if !c.whole || c.baseline.Platform == "" {
		return nil
	}
	for _, shown := range claimsOf(c.report.Certificate) {
		// A level that does not meet the accepted one is a loss.
		if !slices.ContainsFunc(c.baseline.claims, func(accepted claim) bool {
			return accepted.subject == shown.subject && (accepted.level == proven) == (shown.level == proven) && (accepted == shown || !accepted.isMetBy(shown.level))
		}) {
			changes = append(changes, reports.Change{Kind: reports.Gain, Subject: shown.subject, Text: fmt.Sprintf("%s is now %s.", shown.subject, shown.level)})
		}
	}
	return changes
}

func (c *comparison) notes() (changes []reports.Change) {
	for _, old := range sortedBreaches(c.reworded) {
		changes = append(changes, reports.Change{
			Kind: reports.Note, Subject: old.rule, Text: fmt.Sprintf("The known cause %q of %s now reads %q.", old.cause, old.rule, c.reworded[old].cause),
		})
	}
	return changes
}
