package conformance_test

import (
	"maps"
	"regexp"
	"testing"
	"time"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

// BenchmarkCohorts runs all the crash cases of a published adapter in cohorts, and
// then with a process for each. Both times include the runs that find the points.
func BenchmarkCohorts(b *testing.B) {
	needs.Program(b, "npm")
	adapter, err := launcher.Prepare(b.Context(), "npm:@chat-adapter/slack@4.41.1", launcher.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer adapter.Close()
	timed := func(isolate bool) (*reports.Report, float64) {
		began := time.Now()
		report, err := conformance.Run(b.Context(), adapter, conformance.Options{Bridged: true, Focus: regexp.MustCompile("crash"), Isolate: isolate})
		if err != nil {
			b.Fatal(err)
		}
		return report, time.Since(began).Seconds()
	}
	for b.Loop() {
		together, cohortSeconds := timed(false)
		alone, isolateSeconds := timed(true)
		if !maps.Equal(outcomes(together), outcomes(alone)) {
			b.Fatal("cohorts and --isolate differ in some case's status or broken rules")
		}
		b.ReportMetric(float64(together.Stats.Cases), "cases")
		b.ReportMetric(cohortSeconds, "cohort-s")
		b.ReportMetric(isolateSeconds, "isolate-s")
		b.ReportMetric(isolateSeconds/cohortSeconds, "x-faster")
	}
}
