package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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

const defaultSeed = 1

// trial holds what run and replay have in common.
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
	flags.StringArrayVar(&t.reports, "report", nil, "also write the report to this .json `file` (repeatable)")
}

func runCommand() *cobra.Command {
	var (
		t         = trial{target: "."}
		focus     string
		isolate   bool
		schedules int
		plans     string
	)
	cmd := &cobra.Command{
		Use:     "run [ADAPTER]",
		Short:   "Certify an adapter",
		Long:    "Certify an adapter. ADAPTER is a folder (by default the current one), npm:PACKAGE[@VERSION] or builtin:qa.",
		Example: "  conform run ./adapters/matrix\n  conform run npm:@chat-adapter/slack --focus crash",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				t.target = args[0]
			}
			var pattern *regexp.Regexp
			if focus != "" {
				if pattern, err = regexp.Compile(focus); err != nil {
					return fmt.Errorf("--focus: %w", err)
				}
			}
			if schedules < 0 {
				return errors.New("--schedules must be 0 or more")
			}
			return t.perform(cmd.Context(), reports.WriteTerminal, func(subject crashsim.Subject, options conformance.Options) (*reports.Report, error) {
				options.Focus, options.Isolate = pattern, isolate
				if options.SavePlan = savePlanIn(plans); cmd.Flags().Changed("schedules") {
					options.Schedules = cmp.Or(schedules, -1)
				}
				return conformance.Run(cmd.Context(), subject, options)
			})
		},
	}
	t.addFlags(cmd)
	cmd.Flags().StringVar(&focus, "focus", "", "run only the cases whose id matches this `regexp`")
	cmd.Flags().IntVar(&schedules, "schedules", conformance.DefaultSchedules, fmt.Sprintf("add this `number` of random plans; %d with --thorough", conformance.ThoroughSchedules))
	cmd.Flags().StringVar(&plans, "plans", defaultPlansDir, "save each failed random plan in this `folder`")
	cmd.Flags().BoolVar(&isolate, "isolate", false, "give each case a process of its own")
	return cmd
}

func replayCommand() *cobra.Command {
	var t trial
	cmd := &cobra.Command{
		Use:     "replay ADAPTER CASE",
		Short:   "Run one case alone, and print its whole timeline",
		Long:    "Run one case alone, and print its whole timeline. CASE is an id from a report, or the file of a saved plan.",
		Example: "  conform replay ./adapters/matrix send/short/direct/crash-after-post.u0.a1",
		Args:    arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			t.target = args[0]
			saved, err := readPlan(args[1])
			if err != nil {
				return err
			}
			return t.perform(cmd.Context(), reports.WriteReplay, func(subject crashsim.Subject, options conformance.Options) (*reports.Report, error) {
				if saved != nil {
					options.ReplayCommand = func(string) string { return t.replayLine(args[1]) }
					return conformance.ReplayPlan(cmd.Context(), subject, *saved, options)
				}
				return conformance.Replay(cmd.Context(), subject, args[1], options)
			})
		},
	}
	t.addFlags(cmd)
	return cmd
}

func (t *trial) perform(
	ctx context.Context,
	show func(io.Writer, *reports.Report, bool) error,
	run func(crashsim.Subject, conformance.Options) (*reports.Report, error),
) error {
	if t.timeout <= 0 {
		return errors.New("--timeout must be above zero, such as 30s")
	}
	if err := checkReportPaths(t.reports); err != nil {
		return err
	}
	progress := newProgress(os.Stderr)
	defer progress.clear()
	adapter, err := launcher.Prepare(ctx, t.target, launcher.Options{Manifest: t.manifest, Platform: t.platform, Status: progress.status})
	if err != nil {
		return err
	}
	defer adapter.Close()

	progress.status("Running " + t.target)
	report, err := run(adapter, conformance.Options{
		Platform: adapter.Platform, Config: adapter.Config, Bridged: adapter.Bridged,
		Seed: t.seed, Thorough: t.thorough, Patience: t.timeout,
		Progress: progress.cases, ReplayCommand: t.replayLine,
	})
	progress.clear()
	if hosts := adapter.RefusedHosts(); len(hosts) > 0 {
		fmt.Fprintf(os.Stderr, "The adapter was kept from reaching %s. It must send its requests to connection.baseUrl.\n",
			reports.Printable(strings.Join(hosts, ", ")))
	}
	if err != nil {
		return err
	}
	if err := errors.Join(writeReports(t.reports, report), show(os.Stdout, report, useColor(os.Stdout))); err != nil {
		return err
	}
	return map[reports.Verdict]error{reports.Broken: exitCode(exitBroken), reports.NoVerdict: exitCode(exitNoVerdict)}[report.Verdict]
}

// replayLine is the command that runs a case again, as this run did.
func (t *trial) replayLine(caseID string) string {
	words := []string{"conform", "replay", t.target, caseID}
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
