package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance"
)

func addGateFlags(cmd *cobra.Command, gate *conformance.Gate) {
	flags := cmd.Flags()
	flags.StringVar(&gate.Baseline, "baseline", "", "pass with the known failures in this `file`, and fail on any change from it")
	flags.BoolVar(&gate.UpdateBaseline, "update-baseline", false, "write what the run showed into the baseline, and keep its reasons")
	flags.StringArrayVar(&gate.Require, "require", nil, "fail unless the certificate shows all in this `list`, such as exactly-once,media=at-most-once,live.edit")
}

// updateLine is the command that updates a baseline, given the one that makes a whole run.
func updateLine(command, baseline string) string {
	return command + " " + shellLine("--baseline", baseline, "--update-baseline")
}

// checkApart keeps a report from being written over the baseline.
func checkApart(baseline string, reports []string) error {
	if baseline == "" {
		return nil
	}
	kept, _ := os.Stat(baseline)
	for _, path := range reports {
		if info, _ := os.Stat(path); os.SameFile(info, kept) || filepath.Clean(path) == filepath.Clean(baseline) {
			return fmt.Errorf("--report %s: that is the baseline: give the report another name", path)
		}
	}
	return nil
}
