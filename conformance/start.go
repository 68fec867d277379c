package conformance

import (
	"context"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/scenarios"
)

// Start starts a subject as a run does, for a caller with plans of its own. It also gives what
// a catalogue for that subject is made from. Close the runner.
func (o Options) Start(ctx context.Context, subject crashsim.Subject) (*crashsim.Runner, scenarios.Options, error) {
	if o.Platform != "" {
		if _, err := registry.Find(o.Platform); err != nil {
			return nil, scenarios.Options{}, err
		}
	}
	runner, err := crashsim.Start(ctx, subject, crashsim.Options{Dialect: o.dialect, Config: o.Config, Patience: o.Patience, Layers: o.Layers})
	if err != nil {
		return nil, scenarios.Options{}, err
	}
	catalogue := scenarios.Options{Adapter: runner.Adapter(), Profile: runner.Profile(), Seed: o.Seed, Thorough: o.Thorough}
	if !o.Bridged {
		catalogue.Adapter.NotDriven = nil
	}
	return runner, catalogue, nil
}
