package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

const (
	defaultSeed      = 1
	focusFlagUsage   = "run only the cases whose id matches this `regexp`"
	isolateFlagUsage = "give each case a process of its own"
	reportFlagUsage  = "also write the report to this `file`: .json, .xml for JUnit, .md or .html (repeatable)"
)

// trial holds what the commands that run an adapter have in common.
type trial struct {
	target   string
	manifest string
	platform string
	seed     uint64
	thorough bool
	timeout  time.Duration
	reports  []string
}

func (t *trial) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&t.platform, "platform", "", "the `platform` to run against, if the adapter does not name its own")
	flags.StringVar(&t.manifest, "manifest", "", "read this `file` in place of conform.yaml")
	flags.Uint64Var(&t.seed, "seed", defaultSeed, "the `number` that markers, file bytes and random plans are made from")
	flags.BoolVar(&t.thorough, "thorough", false, "take every shape by every route by every trouble, and hold an answer for two minutes")
	flags.DurationVar(&t.timeout, "timeout", crashsim.DefaultPatience, "how long the adapter may be silent, at its start or in a call")
	flags.StringArrayVar(&t.reports, "report", nil, reportFlagUsage)
}

func (t *trial) perform(
	ctx context.Context,
	show terminalFormat,
	run func(crashsim.Subject, conformance.Options) (*reports.Report, error),
) error {
	if err := t.check(); err != nil {
		return err
	}
	progress := newProgress(os.Stderr)
	defer progress.clear()
	adapter, err := launcher.Prepare(ctx, t.target, launcher.Options{Manifest: t.manifest, Platform: t.platform, Status: progress.status, Containers: containers()})
	if err != nil {
		return err
	}
	defer adapter.Close()

	progress.status("Running " + t.target)
	report, err := run(adapter, conformance.Options{
		Platform: adapter.Platform, Config: adapter.Config, Bridged: adapter.Bridged,
		Seed: t.seed, Thorough: t.thorough, Patience: t.timeout,
		Progress: progress.cases, ReplayCommand: t.replayLine, Gate: conformance.Gate{Require: adapter.Require},
	})
	progress.clear()
	tellRefused(adapter.RefusedHosts(), "The adapter was kept from reaching %s. It must send its requests to connection.baseUrl.\n")
	return t.conclude(report, err, show)
}

// check finds what is wrong with the flags, before anything is built.
func (t *trial) check() error {
	if t.timeout <= 0 {
		return errors.New("--timeout must be above zero, such as 30s")
	}
	return checkReportPaths(t.reports)
}

// parseFocus gives nil for no pattern.
func parseFocus(pattern string) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	focus, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("--focus: %w", err)
	}
	return focus, nil
}

func tellRefused(hosts []string, format string) {
	if len(hosts) > 0 {
		fmt.Fprintf(os.Stderr, format, reports.Printable(strings.Join(hosts, ", ")))
	}
}

// conclude publishes the report of a run that ended with err.
func (t *trial) conclude(report *reports.Report, err error, show terminalFormat) error {
	if err == nil {
		return publish(report, t.reports, show)
	}
	// What an interrupted run had found is shown, and replaces no file.
	if report != nil && report.Interrupted {
		_ = reports.WriteTerminal(os.Stdout, report, useColor(os.Stdout))
	}
	return err
}

// replayLine is the command that runs a case again, as this run did.
func (t *trial) replayLine(caseID string) string { return t.line("replay", t.target, caseID) }

// line is a command with the flags that this trial was given.
func (t *trial) line(arguments ...string) string {
	words := append([]string{"conform"}, arguments...)
	flag := func(set bool, flag ...string) {
		if set {
			words = append(words, flag...)
		}
	}
	flag(t.platform != "", "--platform", t.platform)
	flag(t.manifest != "", "--manifest", t.manifest)
	flag(t.seed != defaultSeed, "--seed", strconv.FormatUint(t.seed, 10))
	flag(t.thorough, "--thorough")
	flag(t.timeout != crashsim.DefaultPatience, "--timeout", t.timeout.String())
	return shellLine(words...)
}

func shellLine(words ...string) string {
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
