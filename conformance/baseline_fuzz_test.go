package conformance_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/internal/jsonfuzz"
	"github.com/conform/conform/reports"
)

// FuzzBaseline checks that an update either leaves a baseline alone, or gives one that the same run passes.
func FuzzBaseline(f *testing.F) {
	path := filepath.Join(f.TempDir(), "baseline.json")
	jsonfuzz.Fuzz(f, func(t *testing.T, file string) {
		g := NewWithT(t)
		g.Expect(os.WriteFile(path, []byte(file), 0o600)).To(Succeed())
		if (conformance.Gate{Baseline: path, UpdateBaseline: true}).Apply(accepted()) != nil {
			g.Expect(os.ReadFile(path)).To(BeEquivalentTo(file))
			return
		}
		report := accepted()
		g.Expect(conformance.Gate{Baseline: path}.Apply(report)).To(Succeed())
		g.Expect(report.Verdict).To(Equal(reports.Certified))
	}, keptBaseline)
}

// FuzzShard checks that a damaged shard is refused, or merges to a verdict.
func FuzzShard(f *testing.F) {
	path := filepath.Join(f.TempDir(), "shard.json")
	jsonfuzz.Fuzz(f, func(t *testing.T, file string) {
		g := NewWithT(t)
		g.Expect(os.WriteFile(path, []byte(file), 0o600)).To(Succeed())
		shard, err := reports.ReadFile(path)
		if err != nil || shard.Shard == nil {
			return
		}
		if merged, err := conformance.Merge([]*reports.Report{shard}, conformance.Gate{}); err == nil {
			g.Expect(merged.Verdict).To(BeElementOf(reports.Certified, reports.Broken, reports.NoVerdict))
		}
	}, "testdata/shard-format-1.json")
}
