package conformance_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/reports"
)

// BenchmarkGate holds a report of 50,000 failures, in 500 stories, to its baseline.
func BenchmarkGate(b *testing.B) {
	report := accepted()
	for i := range 50_000 {
		id := fmt.Sprintf("send/shape-%d/direct/fault-%d@post", i/100, i%100)
		report.Cases = append(report.Cases, reports.Case{ID: id, Status: reports.Failed, Violations: []reports.Violation{doubled}})
	}
	gate := conformance.Gate{Baseline: filepath.Join(b.TempDir(), "baseline.json"), UpdateBaseline: true}
	for b.Loop() {
		if err := gate.Apply(report); err != nil || report.Summary.Failed > 0 {
			b.Fatal(err, report.Summary)
		}
		gate.UpdateBaseline = false
	}
}
