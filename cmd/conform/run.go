package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/reports"
)

// certification holds the flags of run.
type certification struct {
	trial
	focus, shard string
	plans        planFolder
	isolate      bool
	schedules    int
	gate         conformance.Gate
}

func runCommand() *cobra.Command {
	c := certification{trial: trial{target: "."}}
	cmd := &cobra.Command{
		Use:   "run [ADAPTER]",
		Short: "Certify an adapter",
		Long:  "Certify an adapter. ADAPTER is a folder (by default the current one), npm:PACKAGE[@VERSION] or builtin:qa.",
		Example: "  conform run ./adapters/matrix\n  conform run npm:@chat-adapter/slack --focus crash\n" +
			"  conform run --baseline conform-baseline.json --require exactly-once",
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				c.target = args[0]
			}
			return c.run(cmd)
		},
	}
	c.addFlags(cmd)
	addGateFlags(cmd, &c.gate)
	flags := cmd.Flags()
	flags.StringVar(&c.focus, "focus", "", focusFlagUsage)
	flags.StringVar(&c.shard, "shard", "", "run only part `I/N` of the cases, for conform report to merge; I counts from 1")
	flags.IntVar(&c.schedules, "schedules", conformance.DefaultSchedules, fmt.Sprintf("add this `number` of random plans; %d with --thorough", conformance.ThoroughSchedules))
	flags.StringVar(&c.plans.dir, "plans", defaultPlansDir, "save each failed random plan in this `folder`")
	flags.BoolVar(&c.isolate, "isolate", false, isolateFlagUsage)
	return cmd
}

func (c *certification) run(cmd *cobra.Command) error {
	var (
		shard     conformance.Shard
		schedules int
	)
	focus, err := parseFocus(c.focus)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("shard") {
		if shard, err = conformance.ParseShard(c.shard); err != nil {
			return fmt.Errorf("--shard: %w", err)
		}
	}
	if c.schedules < 0 {
		return errors.New("--schedules must be 0 or more")
	}
	wholeRun := c.line("run", c.target)
	if cmd.Flags().Changed("schedules") {
		schedules, wholeRun = cmp.Or(c.schedules, -1), wholeRun+" --schedules "+strconv.Itoa(c.schedules)
	}
	c.gate.UpdateCommand = updateLine(wholeRun, c.gate.Baseline)
	// A build may take minutes, so what can be checked before it is.
	if err := cmp.Or(checkApart(c.gate.Baseline, c.reports), c.gate.Check(focus != nil || shard.Count > 0), c.plans.check()); err != nil {
		return err
	}
	err = c.perform(cmd.Context(), reports.WriteTerminal, func(subject crashsim.Subject, options conformance.Options) (*reports.Report, error) {
		if err := options.Gate.Check(false); err != nil {
			return nil, fmt.Errorf("the manifest's require: %w", err)
		}
		c.gate.Require = append(c.gate.Require, options.Gate.Require...)
		options.Focus, options.Shard, options.Schedules, options.Isolate = focus, shard, schedules, c.isolate
		options.Gate, options.SavePlan = c.gate, c.plans.save
		report, err := conformance.Run(cmd.Context(), subject, options)
		if err == nil {
			report.Command = wholeRun
		}
		return report, err
	})
	return c.plans.outcome(err)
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
