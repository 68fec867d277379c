package parity

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// measureGuarantee gives the report that the twins are added to. For an adapter's two paths it is
// that of a short run, so the guarantee is the certificate's own.
func (s *study) measureGuarantee(ctx context.Context, subject crashsim.Subject) (*reports.Report, error) {
	switch {
	case s.abandoned || !s.comparable():
	case s.Against == nil && s.Case == "":
		return s.loseAnswers(ctx, subject, s.Options.Options)
	case s.Against != nil && s.wants(promises.id):
		return s.comparePromises(ctx, subject)
	}
	return s.emptyReport(), nil
}

func (s *study) emptyReport() *reports.Report {
	adapter := s.right.catalogue.Adapter
	return &reports.Report{
		SchemaVersion: reports.SchemaVersion, Failures: []reports.Finding{}, Undecided: []reports.Finding{}, Cases: []reports.Case{},
		Certificate: reports.Certificate{
			Adapter: cmp.Or(adapter.Name, "adapter"), AdapterVersion: adapter.Version, Platform: s.right.catalogue.Profile.Name,
			ConformVersion: conformance.Version, Seed: s.Seed, Guarantee: reports.NotShown, Origin: lifecycle.OriginNone,
			Kinds: []reports.KindGuarantee{}, Capabilities: []reports.Capability{},
		},
	}
}

func (s *study) loseAnswers(ctx context.Context, subject crashsim.Subject, options conformance.Options) (*reports.Report, error) {
	options.Stories, options.Schedules = scenarios.LostAnswers, -1
	options.Shard, options.Gate = conformance.Shard{}, conformance.Gate{}
	if s.Progress != nil {
		done, found := s.done, s.found
		options.Progress = func(more, of int) {
			s.done, s.found = done+more, found+of
			s.Progress(s.done, s.found)
		}
	}
	return conformance.Run(ctx, subject, options)
}

// comparePromises adds one case for all that two short runs show. A rule that both adapters
// break is no difference, so the runs' own cases are left out.
func (s *study) comparePromises(ctx context.Context, subject crashsim.Subject) (*reports.Report, error) {
	own, other := s.Options.Options, s.otherOptions()
	own.Focus, other.Focus = nil, nil
	left, err := s.loseAnswers(ctx, s.Against.Subject, other)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.leftName(), err)
	}
	right, err := s.loseAnswers(ctx, subject, own)
	if err != nil {
		return nil, err
	}
	p := &pair{id: promises.id, confirmed: true}
	if undecided := slices.Concat(left.Undecided, right.Undecided); len(undecided) > 0 {
		p.doubt = undecided[0].Case + ": " + undecided[0].Message
	} else {
		p.measure(promises, gapIn(promised(left), promised(right), differs, "", "The adapters differ in what they promise and keep: %s."))
	}
	s.pairs = append(s.pairs, p)
	report := s.emptyReport()
	report.Certificate = right.Certificate
	report.Stats.Crashes, report.Stats.Kills = left.Stats.Crashes+right.Stats.Crashes, left.Stats.Kills+right.Stats.Kills
	return report, nil
}

func promised(report *reports.Report) []item {
	promised := item{title: "the adapter"}
	for _, kind := range report.Certificate.Kinds {
		promised.add("guarantee for "+kind.Kind, string(kind.Guarantee))
	}
	for _, capability := range report.Certificate.Capabilities {
		if capability.State != reports.StateNotDeclared && capability.Reason == "" {
			promised.add(capability.Name, "declared")
		}
	}
	for _, failure := range report.Failures {
		promised.add(failure.Rule, "broken")
	}
	return []item{promised}
}
