package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/reports"
)

// Merge joins the reports of all the shards of a run, in any order, into the report that the
// whole run gives. It is held to the gate, and to whatever the shards were required to show.
func Merge(shards []*reports.Report, gate Gate) (*reports.Report, error) {
	if err := checkComplete(shards); err != nil {
		return nil, err
	}
	shards = slices.SortedFunc(slices.Values(shards), func(a, b *reports.Report) int { return a.Shard.Index - b.Shard.Index })
	whole, err := joinEvidence(shards)
	if err != nil {
		return nil, err
	}
	report := whole.report()
	report.Command = shards[0].Command
	var required []string
	for _, shard := range shards {
		report.Stats.DurationMs = max(report.Stats.DurationMs, shard.Stats.DurationMs)
		if shard.Gate != nil {
			required = append(required, shard.Gate.Required...)
		}
	}
	gate.Require = append(required, gate.Require...)
	if err := gate.hold(report, whole.Records); err != nil {
		return nil, err
	}
	return report, nil
}

func checkComplete(shards []*reports.Report) error {
	if len(shards) == 0 || slices.ContainsFunc(shards, func(r *reports.Report) bool { return r.Shard == nil }) {
		return errors.New("only shards can be merged: leave out each report that was not made with --shard")
	}
	count, given := shards[0].Shard.Count, map[int]bool{}
	for _, report := range shards {
		shard := Shard{report.Shard.Index, report.Shard.Count}
		switch err := shard.check(); {
		case err != nil:
			return err
		case shard.Count != count:
			return fmt.Errorf("shard %d/%d and shard %d/%d are of different runs: split the run in one way", shards[0].Shard.Index, count, shard.Index, shard.Count)
		case given[shard.Index]:
			return fmt.Errorf("shard %d/%d is repeated: give each shard's report once", shard.Index, count)
		}
		given[shard.Index] = true
	}
	var missing []string
	for index := 1; index <= count; index++ {
		if !given[index] {
			missing = append(missing, fmt.Sprintf("%d/%d", index, count))
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("shard %s is missing: give the reports of all %d", missing[0], count)
	default:
		return fmt.Errorf("shards %s are missing: give the reports of all %d", some(missing), count)
	}
}

func joinEvidence(shards []*reports.Report) (*evidence, error) {
	whole := &evidence{}
	for i, shard := range shards {
		var part evidence
		if err := json.Unmarshal(shard.Shard.Evidence, &part); err != nil || part.Setup.Platform == "" || slices.Contains(part.Records, nil) {
			return nil, fmt.Errorf("the evidence in the report of shard %d/%d is damaged: run that shard again", i+1, len(shards))
		}
		if i == 0 {
			whole.Setup = part.Setup
		} else if difference := whole.Setup.difference(part.Setup); difference != "" {
			return nil, fmt.Errorf("shards 1/%d and %d/%[1]d differ in %[3]s: run every shard on the same adapter, with the same flags", len(shards), i+1, difference)
		}
		whole.Records = append(whole.Records, part.Records...)
		whole.Unlisted += part.Unlisted
		whole.UnlistedCrashes += part.UnlistedCrashes
		whole.Kills += part.Kills
	}
	dialect, err := registry.Find(whole.Setup.Platform)
	if err != nil {
		return nil, err
	}
	whole.profile, whole.partial = dialect.Profile(), whole.Setup.Focus != "" || whole.Setup.OwnStories
	slices.SortFunc(whole.Records, simpler)

	// A shard also shrinks plans whose cause only another shard's stories show.
	var choice shrinkChoice
	for i, r := range whole.Records {
		if len(r.Violations) > 0 && !choice.takes(r.Violations[0], r.Random) && r.Unshrunk != nil {
			whole.Records[i] = r.Unshrunk
		}
	}
	return whole, nil
}

// difference names the first field that is not the same, with both values if they are short.
func (s setup) difference(other setup) string {
	ours, theirs := reflect.ValueOf(s), reflect.ValueOf(other)
	for field, value := range ours.Fields() {
		a, b := value.Interface(), theirs.FieldByIndex(field.Index).Interface()
		if reflect.DeepEqual(a, b) {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if kind := value.Kind(); kind == reflect.Struct || kind == reflect.Map {
			return name
		}
		return fmt.Sprintf("%s, %q and %q", name, fmt.Sprint(a), fmt.Sprint(b))
	}
	return ""
}
