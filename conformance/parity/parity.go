package parity

import (
	"context"
	"fmt"
	"time"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// Options configures a comparison. The zero value compares an adapter's two paths.
type Options struct {
	// Options is as for a run. Its Stories, Schedules, Shard and Gate are not used.
	conformance.Options
	// Against, if set, is compared with the adapter, path for path.
	Against *Other
	// Case runs only the twin case with that id, alone, and shows all that its sides did.
	Case string
	// TwinCommand gives the command that runs a twin case again, for the report.
	TwinCommand func(caseID string) string
}

// Other is an adapter to compare with.
type Other struct {
	// Name heads its side of a difference.
	Name    string
	Subject crashsim.Subject
	// Options needs only what is the adapter's own: Platform, Config, Bridged and Layers.
	Options conformance.Options
}

// Run compares, and gives a report whose Parity is set. A difference is in the report; an
// error means that the comparison could not be made.
func Run(ctx context.Context, subject crashsim.Subject, options Options) (*reports.Report, error) {
	began := time.Now()
	s := &study{Options: options, noise: noise{}, tried: map[cause]bool{}, unsteady: map[cause]bool{}}
	if err := s.runTwins(ctx, subject); err != nil {
		return nil, err
	}
	report, err := s.measureGuarantee(ctx, subject)
	if err != nil {
		return nil, err
	}
	if s.fill(report); s.Case != "" && len(report.Cases) == 0 && s.comparable() {
		return nil, fmt.Errorf("there is no twin case %q: take an id from a parity report, and pass --against and --thorough if that run did", s.Case)
	}
	report.Stats.DurationMs = time.Since(began).Milliseconds()
	return report, nil
}

// contender is an adapter that has been started.
type contender struct {
	runner    *crashsim.Runner
	catalogue scenarios.Options
	terms     rules.Terms
}

func start(ctx context.Context, subject crashsim.Subject, options conformance.Options) (*contender, error) {
	runner, catalogue, err := options.Start(ctx, subject)
	if err != nil {
		return nil, err
	}
	return &contender{runner, catalogue, rules.Terms{Bridged: options.Bridged, NotDriven: catalogue.Adapter.NotDriven}}, nil
}

func (c *contender) has(capability *scenarios.Capability) bool {
	return capability.Declared(c.catalogue.Adapter.Capabilities) && c.terms.NotDriven[capability.Name] == ""
}

// runTwins has ended the adapters' processes when it returns.
func (s *study) runTwins(ctx context.Context, subject crashsim.Subject) (err error) {
	if s.right, err = start(ctx, subject, s.Options.Options); err != nil {
		return err
	}
	defer s.right.runner.Close()
	if s.left = s.right; s.Against != nil {
		if s.left, err = start(ctx, s.Against.Subject, s.otherOptions()); err != nil {
			return fmt.Errorf("%s: %w", s.leftName(), err)
		}
		defer s.left.runner.Close()
		if left, right := s.left.catalogue.Profile, s.right.catalogue.Profile; left.Name != right.Name {
			return fmt.Errorf("%s is for %s and this adapter for %s: only adapters for one platform can be compared", s.leftName(), left.Title, right.Title)
		}
	}
	if !s.comparable() {
		return nil
	}
	return s.runWaves()
}

func (s *study) otherOptions() conformance.Options {
	options, own := s.Options.Options, s.Against.Options
	options.Platform, options.Config, options.Bridged, options.Layers = own.Platform, own.Config, own.Bridged, own.Layers
	return options
}

// comparable reports whether there are two ways of sending.
func (s *study) comparable() bool { return s.Against != nil || s.right.has(scenarios.Direct) }

func (s *study) leftName() string {
	switch {
	case s.Against == nil:
		return "direct path"
	case s.Against.Name == "":
		return "the other adapter"
	default:
		return s.Against.Name
	}
}

func (s *study) rightName() string {
	if s.Against == nil {
		return "durable path"
	}
	return "this adapter"
}
