package conformtest

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

const updateVariable = "CONFORM_UPDATE_BASELINE"

// Options configures a run. The zero value runs what conform run does, with its seed of 1.
type Options = conformance.Options

// Gate holds a run to a baseline and to requirements. CONFORM_UPDATE_BASELINE=1 in the
// environment has the baseline written.
type Gate = conformance.Gate

// Run is the run behind [Certify], for a front end to another test framework. A subject from
// package launcher brings the settings of its manifest.
func Run(ctx context.Context, subject crashsim.Subject, options Options) (*reports.Report, error) {
	options.Seed = cmp.Or(options.Seed, 1)
	gate := &options.Gate
	gate.UpdateBaseline = gate.UpdateBaseline || gate.Baseline != "" && os.Getenv(updateVariable) == "1"
	gate.UpdateCommand = cmp.Or(gate.UpdateCommand, updateVariable+"=1 go test -count=1 "+testedPackage())
	if adapter, launched := subject.(*launcher.Adapter); launched {
		options.Platform, options.Bridged = cmp.Or(options.Platform, adapter.Platform), adapter.Bridged
		gate.Require = slices.Concat(adapter.Require, gate.Require)
		if options.Config == nil {
			options.Config = adapter.Config
		}
	}
	return conformance.Run(ctx, subject, options)
}

func testedPackage() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(strings.TrimSuffix(cmp.Or(info, &debug.BuildInfo{}).Path, ".test"), ".")
}
