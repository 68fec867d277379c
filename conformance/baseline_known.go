package conformance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

const noTrouble = "clean"

// site is where a case is, as far as a baseline cares. It leaves out the point of each trouble,
// which moves when an adapter changes its requests.
type site struct {
	story    string
	troubles []string
	random   bool
}

func siteOf(caseID string) site {
	parts := strings.SplitN(caseID, "/", 4)
	if len(parts) < 4 {
		return site{story: caseID, troubles: []string{"crash"}, random: scenarios.ScheduleNumber(caseID) > 0}
	}
	s := site{story: strings.Join(parts[:3], "/")}
	for trouble := range strings.SplitSeq(parts[3], "+") {
		kind, _, isFault := strings.Cut(trouble, "@")
		if before, _, isCrash := strings.Cut(kind, "crash-"); isCrash && !isFault {
			kind = before + "crash"
		}
		s.troubles = append(s.troubles, kind)
	}
	return s
}

// judged gives those of a case's violations that a baseline must know. In a random plan that is
// the first: what follows from it differs with every seed.
func (s site) judged(violations []reports.Violation) []reports.Violation {
	if s.random {
		return violations[:min(1, len(violations))]
	}
	return violations
}

// covers reports whether the cause is known to show there.
func (k *knownFailure) covers(s site) bool {
	return k.Flaky || s.random || allows(k.Stories, s.story) && !slices.ContainsFunc(s.troubles, func(t string) bool { return !allows(k.Troubles, t) })
}

func allows(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found || sorted == nil
}

func with(sorted []string, names ...string) []string {
	for _, name := range names {
		if i, found := slices.BinarySearch(sorted, name); !found {
			sorted = slices.Insert(sorted, i, name)
		}
	}
	return sorted
}

// allowance is the failures that one run may have.
type allowance struct {
	known map[breach]*knownFailure
	// anywhere is for a thorough run against a baseline that is not, and so lacks many sites.
	anywhere bool
}

func (b *baseline) allowance(thorough bool) allowance {
	a := allowance{known: map[breach]*knownFailure{}, anywhere: thorough && !b.Thorough}
	for _, k := range b.KnownFailures {
		a.known[k.breach()] = k
	}
	return a
}

// unknown gives the violations of a case that the baseline does not excuse.
func (a allowance) unknown(caseID string, violations []reports.Violation) (unknown []reports.Violation) {
	s := siteOf(caseID)
	for _, v := range s.judged(violations) {
		if k := a.known[breachOf(v)]; k == nil || !a.anywhere && !k.covers(s) {
			unknown = append(unknown, v)
		}
	}
	return unknown
}

// sightings says where each cause showed, as a new baseline would.
func sightings(records []*record, seed uint64) map[breach]*knownFailure {
	seen, hangs := map[breach]*knownFailure{}, map[breach]bool{}
	for _, r := range records {
		if len(r.Violations) == 0 {
			continue
		}
		s := siteOf(r.ID)
		for _, v := range s.judged(r.Violations) {
			key := breachOf(v)
			if seen[key] == nil {
				seen[key] = &knownFailure{Rule: v.Rule, Cause: v.Cause, Stories: []string{}}
			}
			if k := seen[key]; !s.random {
				k.Stories, k.Troubles, k.RandomPlan, k.Seed = with(k.Stories, s.story), with(k.Troubles, s.troubles...), "", 0
			} else if len(k.Stories) == 0 && k.RandomPlan == "" {
				k.RandomPlan, k.Seed = r.ID, seed
			}
			hangs[key] = hangs[key] || r.Hung
		}
	}
	for key, k := range seen {
		// Which cases get to hang, before the rest are skipped, is down to timing.
		if hangs[key] && k.RandomPlan == "" {
			k.Stories, k.Troubles = nil, nil
		}
		// What goes wrong with no trouble goes wrong with any.
		if slices.Contains(k.Troubles, noTrouble) {
			k.Troubles = nil
		}
	}
	return seen
}

// rewordings pairs each cause that is gone with a new one that says much the same, of the same
// rule and in no other stories. It gives the new wording for the old.
func rewordings(known, seen map[breach]*knownFailure) map[breach]breach {
	const leastLikeness = 0.5
	reworded, olds := map[breach]breach{}, sortedBreaches(known)
	for _, now := range sortedBreaches(seen) {
		best, likest := breach{}, leastLikeness
		for _, old := range olds {
			if known[now] != nil || seen[old] != nil || reworded[old].rule != "" || old.rule != now.rule ||
				slices.ContainsFunc(seen[now].Stories, func(story string) bool { return !known[old].Flaky && !allows(known[old].Stories, story) }) {
				continue
			}
			if alike := likeness(old.cause, now.cause); alike >= likest {
				best, likest = old, alike
			}
		}
		if best != (breach{}) {
			reworded[best] = now
		}
	}
	return reworded
}

// likeness is the share of their words that two texts have in common.
func likeness(a, b string) float64 {
	words := func(text string) []string { return with(nil, strings.Fields(strings.ToLower(text))...) }
	ours, theirs := words(a), words(b)
	common := len(ours) + len(theirs) - len(with(slices.Clone(ours), theirs...))
	return 2 * float64(common) / float64(len(ours)+len(theirs))
}

func sortedBreaches[V any](m map[breach]V) []breach {
	return slices.SortedFunc(maps.Keys(m), func(a, b breach) int { return cmp.Or(cmp.Compare(a.rule, b.rule), cmp.Compare(a.cause, b.cause)) })
}
