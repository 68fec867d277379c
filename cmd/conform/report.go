package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/reports"
)

func reportCommand() *cobra.Command {
	var (
		gate conformance.Gate
		out  []string
	)
	cmd := &cobra.Command{
		Use:   "report FILE.json...",
		Short: "Merge shards, show a report again, or compare adapters",
		Long: "Read JSON reports. The shards of a run are merged, one report is shown again, and the reports\n" +
			"of several adapters are drawn as a matrix.",
		Example: "  conform report shard-*.json --baseline conform-baseline.json --report all.html\n" +
			"  conform report slack.json telegram.json --report matrix.md",
		Args: arguments(1, math.MaxInt),
		RunE: func(_ *cobra.Command, paths []string) (err error) {
			given := make([]*reports.Report, len(paths))
			for i, path := range paths {
				if given[i], err = reports.ReadFile(path); err != nil {
					return err
				}
			}
			if len(given) > 1 && !slices.ContainsFunc(given, isShard) {
				return drawMatrix(given, gate, out)
			}
			if err := cmp.Or(checkReportPaths(out), checkApart(gate.Baseline, out)); err != nil {
				return err
			}
			// Whoever reads a CI log has the adapter at hand, and not these files.
			gate.UpdateCommand = updateLine(cmp.Or(given[0].Command, shellLine(slices.Concat([]string{"conform", "report"}, paths)...)), gate.Baseline)
			report, err := oneReport(given, paths, gate)
			if err != nil {
				return err
			}
			if report.Parity != nil {
				return publish(report, out, reports.WriteParity)
			}
			return publish(report, out, reports.WriteTerminal)
		},
	}
	addGateFlags(cmd, &gate)
	cmd.Flags().StringArrayVar(&out, "report", nil, reportFlagUsage)
	return cmd
}

func isShard(report *reports.Report) bool { return report.Shard != nil }

func oneReport(given []*reports.Report, paths []string, gate conformance.Gate) (*reports.Report, error) {
	switch i := slices.IndexFunc(given, func(r *reports.Report) bool { return !isShard(r) }); {
	case i >= 0 && len(given) == 1:
		return given[0], gate.Apply(given[0])
	case i >= 0:
		return nil, fmt.Errorf("%s is no shard, and cannot be merged with those that are: leave it out", paths[i])
	}
	merged, err := conformance.Merge(given, gate)
	if held := given[0].Gate; err == nil && held != nil && held.Baseline != "" && gate.Baseline == "" {
		fmt.Fprintf(os.Stderr, "The shards had a baseline, and this merge has none. Pass %s to hold it to that.\n",
			reports.Printable(shellLine("--baseline", held.Baseline)))
	}
	return merged, err
}

func drawMatrix(given []*reports.Report, gate conformance.Gate, out []string) error {
	if gate.Baseline != "" || gate.UpdateBaseline || len(gate.Require) > 0 {
		return errors.New("these reports are no shards, so they make a matrix: --baseline and --require take one report, or the shards of one run")
	}
	if err := checkPaths(out, reports.MatrixFormatOf); err != nil {
		return err
	}
	return errors.Join(writeFiles(out, reports.MatrixFormatOf, given), reports.WriteMatrixTerminal(os.Stdout, given, useColor(os.Stdout)))
}
