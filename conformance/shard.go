package conformance

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/scenarios"
)

// MaxShards is the most shards that a run can be split into.
const MaxShards = 1000

// Shard is one of Count parts of a run, for [Merge] to join. Index counts from 1. The zero
// value is the whole run.
type Shard struct{ Index, Count int }

// ParseShard reads a shard that is written as 2/4.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, badIndex := strconv.Atoi(strings.TrimSpace(index))
	n, badCount := strconv.Atoi(strings.TrimSpace(count))
	if badIndex != nil || badCount != nil {
		return Shard{}, fmt.Errorf("%q is no shard: write the second of four as 2/4", text)
	}
	return Shard{i, n}, Shard{i, n}.check()
}

func (s Shard) check() error {
	if s.Index < 1 || s.Index > s.Count || s.Count > MaxShards {
		return fmt.Errorf("there is no shard %d/%d: they count from 1/N to N/N, and N is at most %d", s.Index, s.Count, MaxShards)
	}
	return nil
}

// takes deals things out in turn. They count from 0.
func (s Shard) takes(nth int) bool { return s.Count == 0 || nth%s.Count == s.Index-1 }

// share gives the shard's stories. The cases that are made from a story stay with it.
func (s Shard) share(stories []scenarios.Case) (own []scenarios.Case) {
	if s.Count == 0 {
		return stories
	}
	// Stories of one sort lead to about as many cases, so each shard gets its part of each sort.
	sortOf := func(c scenarios.Case) string {
		family, rest, _ := strings.Cut(c.Plan.ID, "/")
		_, route, _ := strings.Cut(rest, "/")
		return fmt.Sprint(c.Missing != nil, c.Leads(), family, route)
	}
	for i, story := range slices.SortedStableFunc(slices.Values(stories), func(a, b scenarios.Case) int { return cmp.Compare(sortOf(a), sortOf(b)) }) {
		if s.takes(i) {
			own = append(own, story)
		}
	}
	slices.SortFunc(own, scenarios.InOrder)
	return own
}
