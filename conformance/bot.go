package conformance

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/conform/conform/crashsim/botsim"
	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// BotOptions configures the run of a whole bot. Of Options it takes Platform, which is required,
// and Seed, Focus, Thorough, Isolate, Gate, Patience, Progress and ReplayCommand.
type BotOptions struct {
	Options
	// Prompt is what users write. It defaults to scenarios.DefaultPrompt.
	Prompt string
	// Webhook is the path at which the bot takes pushes, if it does not tell the platform itself.
	Webhook string
	// Case, if set, is run alone, and reported with its whole timeline.
	Case string
}

// botSurvey is what a survey knows of a whole bot.
type botSurvey struct {
	prompt string
	runner *botsim.Runner
}

// RunBot tests a whole bot from outside. Its report and its errors are as those of [Run].
func RunBot(ctx context.Context, bot botsim.Bot, options BotOptions) (*reports.Report, error) {
	began, selected := time.Now(), focusedOn(options.Focus, 0)
	if options.Shard, options.Stories = (Shard{}), nil; options.Case != "" {
		options.Options, selected = options.forReplay(), only(options.Case)
		selected.schedules = 0
	}
	if err := options.Gate.Check(options.isPartial()); err != nil {
		return nil, err
	}
	for pause := time.Duration(0); ; {
		report, err := options.run(ctx, began, bot, selected, pause)
		switch late, isLate := errors.AsType[*botsim.LateError](err); {
		case isLate:
			pause = late.Pause
		case err == nil && options.Case != "" && len(report.Cases) == 0:
			return nil, fmt.Errorf("this bot has no case %q: take an id from a report, and pass the flags that its run had", options.Case)
		default:
			return report, err
		}
	}
}

func (o BotOptions) run(ctx context.Context, began time.Time, bot botsim.Bot, selected selection, pause time.Duration) (*reports.Report, error) {
	dialect, err := registry.Find(o.Platform)
	if err != nil {
		return nil, err
	}
	catalogue := scenarios.Options{Profile: dialect.Profile(), Seed: o.Seed, Thorough: o.Thorough}
	asker := scenarios.NewAsker(catalogue, o.Prompt)
	runner, err := botsim.Start(ctx, bot, botsim.Options{
		Dialect: dialect, Ask: asker.Ask, Webhook: o.Webhook, Patience: o.Patience, Pause: pause, Patient: selected.replay,
	})
	if err != nil {
		return nil, err
	}
	s := newSurvey(o.Options, selected, runner)
	s.bot, s.described.Name = &botSurvey{prompt: o.Prompt, runner: runner}, bot.Name()
	return s.conduct(ctx, began, catalogue, scenarios.BotCases(catalogue, asker, runner.Habit()))
}
