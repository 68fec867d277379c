package conformance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// Version is conform's own, as certificates give it.
const Version = "0.2.0"

// Options configures a run. The zero value runs the default catalogue.
type Options struct {
	// Platform is needed only if the adapter does not name its own.
	Platform string
	// Config is passed to the adapter's open.
	Config json.RawMessage
	// Bridged says that the adapter is driven through one of conform's bridges.
	Bridged bool
	Seed    uint64
	// Focus keeps the cases whose id it matches.
	Focus *regexp.Regexp
	// Stories, if set, takes the place of the catalogue, and makes the run a partial one.
	Stories func(scenarios.Options) []scenarios.Case
	// Thorough takes the whole product of the catalogue's tables.
	Thorough bool
	// Schedules is how many random plans to add. Zero means DefaultSchedules or, with
	// Thorough, ThoroughSchedules. Below zero means none.
	Schedules int
	// Isolate gives each case a process of its own.
	Isolate bool
	// Shard keeps one part of the cases.
	Shard Shard
	// Gate holds the run to a baseline and to requirements.
	Gate Gate
	// Patience is how long the adapter may be silent. It defaults to
	// crashsim.DefaultPatience.
	Patience time.Duration
	// Layers puts a gateway's own code around the engine.
	Layers crashsim.Layers

	// Progress is told of each case that ends. More cases are found as the run goes.
	Progress func(done, found int)
	// SavePlan is given the file of each random plan that failed and was shrunk. It returns
	// where it has put that, or "".
	SavePlan func(caseID string, file []byte) (path string)
	// ReplayCommand gives the command that runs a case or a saved plan again, for the report.
	ReplayCommand func(caseID string) string
}

// Run certifies a subject. A broken rule is in the report; an error means that
// the run could not be made. If ctx ends it after a case has failed, the error comes
// with a report of what was found by then, which has no verdict.
func Run(ctx context.Context, subject crashsim.Subject, options Options) (*reports.Report, error) {
	if options.Shard != (Shard{}) {
		if err := options.Shard.check(); err != nil {
			return nil, err
		}
	}
	if err := options.Gate.Check(options.isPartial()); err != nil {
		return nil, err
	}
	return run(ctx, subject, options, focusedOn(options.Focus, options.schedules()))
}

// Replay runs one case in a process of its own. Its report has that case alone,
// with its whole timeline.
func Replay(ctx context.Context, subject crashsim.Subject, caseID string, options Options) (*reports.Report, error) {
	options = options.forReplay()
	report, err := run(ctx, subject, options, only(caseID))
	if err == nil && len(report.Cases) == 0 {
		return nil, fmt.Errorf("this adapter has no case %q: take an id from a report, and pass --thorough if that run did", caseID)
	}
	return report, err
}

// ReplayPlan is Replay for a plan that a run has saved.
func ReplayPlan(ctx context.Context, subject crashsim.Subject, saved crashsim.SavedPlan, options Options) (*reports.Report, error) {
	options = options.forReplay()
	selected := only(saved.Plan.ID)
	selected.saved, selected.schedules = &saved, 0
	return run(ctx, subject, options, selected)
}

func (o Options) forReplay() Options {
	o.Isolate, o.Shard, o.Gate = true, Shard{}, Gate{}
	return o
}

func (o Options) isPartial() bool { return o.Focus != nil || o.Stories != nil || o.Shard.Count > 0 }

func run(ctx context.Context, subject crashsim.Subject, options Options, selected selection) (*reports.Report, error) {
	began := time.Now()
	runner, catalogue, err := options.Start(ctx, subject)
	if err != nil {
		return nil, err
	}
	s := newSurvey(options, selected, runner)
	s.adapter, s.described = runner, runner.Adapter()
	runner.OnSilence(s.scout)
	cases, err := s.stories(catalogue)
	if err != nil {
		runner.Close()
		return nil, err
	}
	return s.conduct(ctx, began, catalogue, cases)
}

// conduct runs the cases and all that they lead to, and closes the runner.
func (s *survey) conduct(ctx context.Context, began time.Time, catalogue scenarios.Options, cases []scenarios.Case) (*reports.Report, error) {
	defer s.runner.Close()
	if b, err := s.Gate.baselineFor(s.runner.Profile().Name, s.isPartial(), s.Thorough); err != nil {
		return nil, err
	} else if b != nil {
		s.allowed = new(b.allowance(s.Thorough))
	}
	if err := s.run(catalogue, cases); err != nil {
		if ctx.Err() == nil {
			return nil, err
		}
		// That waits for the last histories to be judged.
		s.runner.Close()
		return s.interrupted(), err
	}
	report, err := s.report()
	if err != nil {
		return nil, err
	}
	report.Stats.DurationMs = time.Since(began).Milliseconds()
	return report, nil
}

func (o Options) dialect(adapter lifecycle.Description) (fake.Dialect, error) {
	name := cmp.Or(o.Platform, adapter.Platform)
	if name == "" {
		return nil, errors.New("the adapter does not say which platform it is for: answer initialize with a platform, or pass --platform")
	}
	if adapter.Platform != "" && !strings.EqualFold(adapter.Platform, name) {
		return nil, fmt.Errorf("the adapter is for %q, and was asked to run on %s: change or leave out the platform", adapter.Platform, name)
	}
	return registry.Find(name)
}
