package adapters_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

// BenchmarkPlatforms gives each reference adapter a default run as a child process, without the
// build, and then reports its cases a second over the median of all.
func BenchmarkPlatforms(b *testing.B) {
	rates := map[string]float64{}
	for _, r := range references() {
		name := r.of.platform()
		b.Run(name, func(b *testing.B) {
			rates[name] = casesPerSecond(b, name)
			b.ReportMetric(rates[name], "cases/s")
		})
	}
	sorted := slices.Sorted(maps.Values(rates))
	for _, name := range slices.Sorted(maps.Keys(rates)) {
		b.Run(name+"-to-median", func(b *testing.B) {
			median := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(rates[name]/median, "ratio")
		})
	}
}

func casesPerSecond(b *testing.B, folder string) float64 {
	adapter, err := launcher.Prepare(b.Context(), folder, launcher.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer adapter.Close()
	cases := 0
	for b.Loop() {
		report, err := conformance.Run(b.Context(), adapter, conformance.Options{Seed: 1})
		if err != nil {
			b.Fatal(err)
		} else if report.Verdict != reports.Certified {
			b.Fatalf("the adapter is not certified: see conform run ./adapters/%s", folder)
		}
		cases += report.Stats.Cases
	}
	return float64(cases) / b.Elapsed().Seconds()
}
