package conformance_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

// BenchmarkOpenClawCohorts runs the crash cases of OpenClaw Telegram's sends in cohorts,
// and then those of three stories with a process for each. Both times include the
// runs that find the points.
func BenchmarkOpenClawCohorts(b *testing.B) {
	needs.Program(b, "npm")
	adapter, err := launcher.Prepare(b.Context(), "npm:openclaw@2026.9.6", launcher.Options{Platform: "telegram"})
	if err != nil {
		b.Fatal(err)
	}
	defer adapter.Close()
	timed := func(focus string, isolate bool) (*reports.Report, time.Duration) {
		began := time.Now()
		options := conformance.Options{Bridged: true, Focus: regexp.MustCompile(focus), Isolate: isolate, Schedules: -1}
		report, err := conformance.Run(b.Context(), adapter, options)
		if err != nil {
			b.Fatal(err)
		}
		return report, time.Since(began)
	}
	for b.Loop() {
		together, cohortTime := timed("^send/.*crash", false)
		inCohorts := outcomes(together)
		var sampled int
		var isolateTime time.Duration
		for _, story := range []string{"markdown", "file", "long-text"} {
			alone, took := timed("^send/"+story+"/direct/crash", true)
			for id, outcome := range outcomes(alone) {
				if inCohorts[id] != outcome {
					b.Fatalf("%s: %q in a cohort, and %q alone", id, inCohorts[id], outcome)
				}
			}
			sampled, isolateTime = sampled+alone.Stats.Cases, isolateTime+took
		}
		cohortCase := cohortTime.Seconds() * 1000 / float64(together.Stats.Cases)
		isolateCase := isolateTime.Seconds() * 1000 / float64(sampled)
		b.ReportMetric(float64(together.Stats.Cases), "cases")
		b.ReportMetric(float64(sampled), "sampled")
		b.ReportMetric(cohortCase, "cohort-ms/case")
		b.ReportMetric(isolateCase, "isolate-ms/case")
		b.ReportMetric(isolateCase/cohortCase, "x-faster")
	}
}
