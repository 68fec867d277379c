package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/conformance/parity"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

// comparison holds the flags of parity.
type comparison struct {
	trial
	against, focus, twin string
}

func parityCommand() *cobra.Command {
	c := comparison{trial: trial{target: "."}}
	cmd := &cobra.Command{
		Use:   "parity [ADAPTER]",
		Short: "Say whether it is safe to switch durability on, or to another adapter",
		Long: "Send every shape and route by an adapter's direct path and by the durable one, and say whether it is safe to\n" +
			"switch durability on. ADAPTER and OTHER are as for run.",
		Example: "  conform parity ./adapters/slack\n  conform parity . --against ../main",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				c.target = args[0]
			}
			pattern, err := parseFocus(c.focus)
			switch {
			case err != nil:
				return err
			case cmd.Flags().Changed("against") && c.against == "":
				return errors.New("--against is empty: name a folder, npm:PACKAGE[@VERSION] or builtin:qa")
			case c.focus != "" && c.twin != "":
				return errors.New("--focus and --case both choose cases: give one of them")
			}
			return c.perform(cmd.Context(), reports.WriteParity, func(subject crashsim.Subject, options conformance.Options) (*reports.Report, error) {
				options.Focus = pattern
				return c.compare(cmd.Context(), subject, parity.Options{Options: options, Case: c.twin, TwinCommand: c.twinLine})
			})
		},
	}
	c.addFlags(cmd)
	cmd.Flags().Lookup("thorough").Usage = "refuse the rich form of every shape on every route, and crash inside more fallbacks"
	cmd.Flags().StringVar(&c.against, "against", "", "compare with the adapter `OTHER`, path for path")
	cmd.Flags().StringVar(&c.focus, "focus", "", focusFlagUsage)
	cmd.Flags().StringVar(&c.twin, "case", "", "run only the twin case with this `id`, alone, and print all that both sides did")
	return cmd
}

func (c *comparison) compare(ctx context.Context, subject crashsim.Subject, options parity.Options) (*reports.Report, error) {
	if c.against != "" {
		progress := newProgress(os.Stderr)
		other, err := launcher.Prepare(ctx, c.against, launcher.Options{Manifest: c.manifest, Platform: c.platform, Status: progress.status, Containers: containers()})
		if progress.clear(); err != nil {
			return nil, fmt.Errorf("--against: %w", err)
		}
		defer other.Close()
		options.Against = &parity.Other{Name: c.against, Subject: other, Options: conformance.Options{Platform: other.Platform, Config: other.Config, Bridged: other.Bridged}}
	}
	return parity.Run(ctx, subject, options)
}

// twinLine is the command that runs a twin case again, as this run did.
func (c *comparison) twinLine(caseID string) string {
	if c.against == "" {
		return c.line("parity", c.target, "--case", caseID)
	}
	return c.line("parity", c.target, "--against", c.against, "--case", caseID)
}
