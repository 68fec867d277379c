package parity_test

import (
	"testing"

	"github.com/conform/conform/conformance/parity"
	"github.com/conform/conform/launcher"
)

// BenchmarkParity is a default comparison of each reference adapter's two paths, without the build.
func BenchmarkParity(b *testing.B) {
	for _, name := range []string{"discord", "matrix", "slack", "telegram"} {
		b.Run(name, func(b *testing.B) {
			adapter, err := launcher.Prepare(b.Context(), "../../adapters/"+name, launcher.Options{})
			if err != nil {
				b.Fatal(err)
			}
			defer adapter.Close()
			for b.Loop() {
				report, err := parity.Run(b.Context(), adapter, parity.Options{})
				if err != nil {
					b.Fatal(err)
				} else if !report.Parity.Safe {
					b.Fatal(report.Parity.Answer)
				}
				b.ReportMetric(float64(report.Stats.Cases), "cases")
			}
		})
	}
}
