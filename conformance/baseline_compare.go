package conformance

import (
	"maps"
	"slices"

	"github.com/conform/conform/reports"
)

// comparison is one run beside a baseline.
type comparison struct {
	allowance
	baseline *baseline
	report   *reports.Report
	records  []*record
	seen     map[breach]*knownFailure
	// reworded gives today's words for a cause that the baseline has in others.
	reworded map[breach]breach
	// whole says that all of the catalogue was judged, so that what did not show is not there.
	whole bool
}

func newComparison(b *baseline, report *reports.Report, records []*record) *comparison {
	certificate := report.Certificate
	c := &comparison{
		allowance: b.allowance(certificate.Thorough), baseline: b, report: report, records: records, seen: sightings(records, certificate.Seed),
		whole: !certificate.Partial && report.Summary.Inconclusive == 0 && report.Stats.Cases > 0,
	}
	// Within one release, causes that read alike are different ones.
	if b.ConformVersion != certificate.ConformVersion {
		c.reworded = rewordings(c.known, c.seen)
	}
	for old, now := range c.reworded {
		k := *c.known[old]
		k.Cause, c.known[now] = now.cause, &k
		delete(c.known, old)
	}
	return c
}

func (c *comparison) isNew(r *record) bool { return len(c.unknown(r.ID, r.Violations)) > 0 }

// excuse marks the failures that the baseline knows. A case that fails in a new way as well is
// filed under that.
func (c *comparison) excuse() {
	summary := &c.report.Summary
	summary.Failed, summary.Known = 0, 0
	for _, r := range c.records {
		if len(r.Violations) == 0 {
			continue
		}
		unknown := c.unknown(r.ID, r.Violations)
		if len(unknown) == 0 {
			r.Status = reports.Known
			summary.Known++
			continue
		}
		others := slices.DeleteFunc(slices.Clone(r.Violations), func(v reports.Violation) bool { return slices.Contains(unknown, v) })
		r.Status, r.Violations = reports.Failed, slices.Concat(unknown, others)
		summary.Failed++
	}
	c.report.Cases, c.report.Failures = casesOf(c.records), failures(c.records, false)
	for i, f := range c.report.Failures {
		if f.Known {
			c.report.Failures[i].Excuse = c.known[breachOf(f.Violation)].Reason
		}
	}
}

// blindSpots holds the stories in which a run says nothing of a known failure.
type blindSpots struct {
	stories []string
	// plans holds the random plans that are in sight.
	plans map[string]bool
}

func (c *comparison) blindSpots(hides func(*record) bool) blindSpots {
	spots := blindSpots{plans: map[string]bool{}}
	for _, r := range c.records {
		hidden := r.Hung && r.Status == reports.Skipped || hides(r)
		if r.Random {
			spots.plans[r.ID] = !hidden
		} else if hidden {
			spots.stories = with(spots.stories, siteOf(r.ID).story)
		}
	}
	return spots
}

// remains gives what a whole run leaves standing of a known failure, or nil if it is mended.
func (c *comparison) remains(k *knownFailure, spots blindSpots) *knownFailure {
	seen, left := c.seen[k.breach()], *k
	switch {
	case k.Flaky:
		return k
	case k.RandomPlan != "":
		if seen == nil && k.Seed == c.report.Certificate.Seed && spots.plans[k.RandomPlan] {
			return nil
		}
		return k
	case seen == nil:
		seen = &knownFailure{Stories: []string{}, Troubles: []string{}}
	}
	blind := slices.ContainsFunc(spots.stories, func(story string) bool { return allows(k.Stories, story) })
	left.Stories = slices.DeleteFunc(slices.Clone(k.Stories), func(story string) bool {
		return !allows(seen.Stories, story) && !slices.Contains(spots.stories, story)
	})
	if !blind && seen.RandomPlan == "" {
		left.Troubles = slices.DeleteFunc(slices.Clone(k.Troubles), func(trouble string) bool { return !allows(seen.Troubles, trouble) })
	}
	if c.seen[k.breach()] == nil && !blind {
		return nil
	}
	return &left
}

// updated is the baseline that accepts the run. It keeps the reasons, and the failures that the
// run had no way to show.
func (c *comparison) updated() *baseline {
	failures := maps.Clone(c.seen)
	spots := c.blindSpots(func(*record) bool { return false })
	for key, k := range c.known {
		switch seen, left := c.seen[key], c.remains(k, spots); {
		case left == nil:
		case seen == nil || k.Flaky || k.RandomPlan != "" && seen.RandomPlan != "" && k.Seed != seen.Seed:
			failures[key] = left
		default:
			both := *seen
			both.Reason = k.Reason
			if both.Stories != nil {
				both.Stories = with(slices.Clone(seen.Stories), left.Stories...)
			}
			if both.Troubles != nil {
				both.Troubles = with(slices.Clone(seen.Troubles), left.Troubles...)
			}
			failures[key] = &both
		}
	}
	return newBaseline(c.report.Certificate, failures)
}
