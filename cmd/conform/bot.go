package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// botTrial holds the flags of bot.
type botTrial struct {
	trial
	launcher.BotOptions
	focus, only string
	isolate     bool
	gate        conformance.Gate
}

func botCommand() *cobra.Command {
	b := botTrial{trial: trial{target: "."}}
	cmd := &cobra.Command{
		Use:   "bot [FOLDER] [flags] [-- COMMAND]",
		Short: "Test a whole bot from outside",
		Long: "Write to a bot as its users would, break its network, kill it, and say whether an answer can be lost or doubled.\n\n" +
			"COMMAND runs in FOLDER, by default the current one, and may be left to the conform.yaml there. It must connect to\n" +
			"CONFORM_BASE_URL with CONFORM_TOKEN, and keep any state in CONFORM_STATE_DIR. Each is in its environment, and\n" +
			"takes the place of ${CONFORM_NAME} in its words.",
		Example: "  conform bot --platform telegram -- node bot.js\n" +
			"  conform bot --platform telegram --prompt /start --env 'BOT_TOKEN=${CONFORM_TOKEN}' -- python3 bot.py",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, b.Command = args[:dash], args[dash:]
			}
			if len(args) > 0 {
				b.target = args[0]
			}
			if info, err := os.Stat(b.target); len(args) > 1 || err != nil || !info.IsDir() {
				return fmt.Errorf("%s is not one folder: put the bot's command after --, as in: conform bot --platform telegram -- %[1]s", shellLine(args...))
			}
			return b.run(cmd.Context())
		},
	}
	b.addFlags(cmd)
	addGateFlags(cmd, &b.gate)
	flags := cmd.Flags()
	flags.Lookup("platform").Usage = "the `platform` that the bot is for"
	flags.Lookup("seed").Usage = "the `number` that markers are made from"
	flags.Lookup("thorough").Usage = "take every trouble on every route, and hold an answer for two minutes"
	flags.Lookup("timeout").Usage = "how long the bot may be silent, before it connects or an answer is called lost"
	flags.StringVar(&b.Prompt, "prompt", "", fmt.Sprintf("the `text` that users write, by default %q", scenarios.DefaultPrompt))
	flags.StringVar(&b.Webhook, "webhook", "", "push events to this `path` on CONFORM_WEBHOOK_PORT, for a bot that sets no webhook itself")
	flags.StringArrayVar(&b.Env, "env", nil, "give the bot this `NAME=value`, which may hold placeholders (repeatable)")
	flags.StringVar(&b.focus, "focus", "", focusFlagUsage)
	flags.StringVar(&b.only, "case", "", "run only the case with this `id`, and print its whole timeline")
	flags.BoolVar(&b.isolate, "isolate", false, isolateFlagUsage)
	return cmd
}

func (b *botTrial) run(ctx context.Context) error {
	focus, err := parseFocus(b.focus)
	if err != nil {
		return err
	}
	if b.focus != "" && b.only != "" {
		return errors.New("--focus and --case both choose cases: give one of them")
	}
	for _, variable := range b.Env {
		if strings.Index(variable, "=") < 1 {
			return fmt.Errorf("--env %s: write NAME=value", variable)
		}
	}
	b.gate.UpdateCommand = b.lineWith("--baseline", b.gate.Baseline, "--update-baseline")
	if err := cmp.Or(b.check(), checkApart(b.gate.Baseline, b.reports), b.gate.Check(focus != nil || b.only != "")); err != nil {
		return err
	}
	progress := newProgress(os.Stderr)
	defer progress.clear()
	b.Options = launcher.Options{Manifest: b.manifest, Platform: b.platform, Status: progress.status}
	bot, err := launcher.PrepareBot(ctx, b.target, b.BotOptions)
	if err != nil {
		return err
	}
	defer bot.Close()

	progress.status("Running " + bot.Name())
	b.gate.Require = append(b.gate.Require, bot.Require...)
	report, err := conformance.RunBot(ctx, bot, conformance.BotOptions{Prompt: bot.Prompt, Webhook: bot.Webhook, Case: b.only, Options: conformance.Options{
		Platform: bot.Platform, Seed: b.seed, Thorough: b.thorough, Patience: b.timeout, Focus: focus, Isolate: b.isolate, Gate: b.gate,
		Progress: progress.cases, ReplayCommand: func(caseID string) string { return b.lineWith("--case", caseID) },
	}})
	progress.clear()
	tellRefused(bot.RefusedHosts(), "The bot was kept from reaching %s. Only the platform, the model and this machine are served.\n")
	if b.only != "" {
		return b.conclude(report, err, reports.WriteReplay)
	}
	return b.conclude(report, err, reports.WriteTerminal)
}

// lineWith is this command again, with more flags.
func (b *botTrial) lineWith(more ...string) string {
	words := []string{"bot"}
	if b.target != "." {
		words = append(words, b.target)
	}
	for _, flag := range [][]string{{"--prompt", b.Prompt}, {"--webhook", b.Webhook}} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	for _, variable := range b.Env {
		words = append(words, "--env", variable)
	}
	if len(b.Command) > 0 {
		more = append(append(more, "--"), b.Command...)
	}
	return b.line(words...) + " " + shellLine(more...)
}
