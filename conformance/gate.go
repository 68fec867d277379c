package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/conform/conform/internal/stored"
	"github.com/conform/conform/reports"
)

// Gate is what a run is held to, beside the rules. The zero value is no gate.
type Gate struct {
	// Baseline is the path of a file of known failures. They do not fail the run. A new
	// failure, a lost capability, a weaker guarantee and a known failure that passes do.
	Baseline string
	// UpdateBaseline writes what the run showed into that file, and keeps the reasons in it.
	// It takes a whole run, and leaves the file alone if a case was inconclusive.
	UpdateBaseline bool
	// UpdateCommand is what the report tells the user to run, to have that done.
	UpdateCommand string
	// Require lists what the certificate must show, such as "exactly-once",
	// "media=at-most-once", "origin=native" or "live.edit". No baseline excuses it.
	Require []string
}

// Apply holds a finished report to the gate, and changes its verdict, statuses and findings
// to match. The report's own requirements still count, and so does its baseline unless the
// gate names one. [Run] and [Merge] have no need of it.
func (g Gate) Apply(report *reports.Report) error {
	if report.Parity != nil && !g.isOpen() {
		return errors.New("a parity report has no certificate for a baseline or a requirement to be compared with")
	}
	return g.hold(report, recordsOf(report))
}

func (g Gate) isOpen() bool { return g.Baseline == "" && !g.UpdateBaseline && len(g.Require) == 0 }

// Check finds what would keep the gate from being applied, without waiting for a run.
// Partial says that the run will be focused or sharded.
func (g Gate) Check(partial bool) error {
	_, err := g.baseline(partial)
	return err
}

// baseline checks the gate, and reads its file. It gives nil if there is none yet.
func (g Gate) baseline(partial bool) (*baseline, error) {
	switch _, err := parseRequirements(g.Require); {
	case err != nil:
		return nil, err
	case g.Baseline == "" && g.UpdateBaseline:
		return nil, errors.New("there is no baseline to update: name its file, as with --baseline conform-baseline.json")
	case g.Baseline == "":
		return nil, nil
	case g.UpdateBaseline && partial:
		return nil, errors.New("a partial run cannot update the baseline: leave out --focus and --shard, or update it with conform report from all the shards")
	}
	b, err := readBaseline(g.Baseline)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case g.UpdateBaseline && (err == nil || absent || errors.Is(err, stored.ErrEmpty)):
		return b, stored.CheckWritable(g.Baseline)
	case absent:
		return nil, fmt.Errorf("there is no baseline %s: write it with %s", g.Baseline, cmp.Or(g.UpdateCommand, "--update-baseline"))
	}
	return b, err
}

// baselineFor is baseline, for a run whose platform is known.
func (g Gate) baselineFor(platform string, partial, thorough bool) (*baseline, error) {
	b, err := g.baseline(partial)
	switch {
	case b == nil || err != nil:
		return nil, err
	case !strings.EqualFold(b.Platform, platform):
		return nil, fmt.Errorf("the baseline %s is for %q, and this run is on %s: keep a file for each adapter", g.Baseline, b.Platform, platform)
	case g.UpdateBaseline && b.Thorough != thorough:
		return nil, fmt.Errorf("the baseline %s has thorough: %t, unlike this run: keep one file for runs with --thorough, and one for the others", g.Baseline, b.Thorough)
	}
	return b, nil
}

// hold is Apply, given the report's cases in the order in which they stand for a finding.
func (g Gate) hold(report *reports.Report, records []*record) error {
	if g.isOpen() {
		return nil
	}
	// The file is read again here, since a reason may have been written during the run.
	c := report.Certificate
	b, err := g.baselineFor(c.Platform, c.Partial, c.Thorough)
	if err != nil {
		return err
	}
	outcome := cmp.Or(report.Gate, &reports.Gate{})
	required, err := parseRequirements(slices.Concat(outcome.Required, g.Require))
	if err != nil {
		return err
	}
	if g.Baseline != "" {
		if outcome, err = g.compare(b, report, records); err != nil {
			return err
		}
	}
	required.check(c, outcome)
	outcome.Changes = failingFirst(outcome.Changes)
	report.Gate = outcome
	report.Verdict = verdictOf(report)
	return nil
}

func failingFirst(changes []reports.Change) []reports.Change {
	failing, others := []reports.Change{}, []reports.Change{}
	for _, change := range changes {
		if change.Fails {
			failing = append(failing, change)
		} else {
			others = append(others, change)
		}
	}
	return append(failing, others...)
}

// compare holds a report to a baseline, which is nil before the first update.
func (g Gate) compare(b *baseline, report *reports.Report, records []*record) (*reports.Gate, error) {
	outcome := &reports.Gate{Baseline: g.Baseline}
	run := newComparison(cmp.Or(b, &baseline{}), report, records)
	outcome.Changes = run.changes()
	switch {
	case g.UpdateBaseline && run.whole:
		updated := run.updated()
		if err := updated.write(g.Baseline); err != nil {
			return nil, err
		}
		outcome.Updated, run = true, newComparison(updated, report, records)
		for i := range outcome.Changes {
			outcome.Changes[i].Fails = false
		}
	case g.UpdateBaseline:
		outcome.Changes = append(outcome.Changes, reports.Change{
			Kind: reports.Note, Subject: "baseline", Text: "The baseline was not updated, since a case was inconclusive or none ran.",
		})
	case len(outcome.Changes) > 0 && b.Thorough == report.Certificate.Thorough:
		outcome.Update = g.UpdateCommand
	}
	run.excuse()
	return outcome, nil
}

// some lists the first few names.
func some(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
