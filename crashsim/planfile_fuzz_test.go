package crashsim_test

import (
	"bytes"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/internal/jsonfuzz"
)

// FuzzPlan checks that a plan which is accepted can be shrunk, and is saved without loss.
func FuzzPlan(f *testing.F) {
	profile := qa.Dialect{}.Profile()
	jsonfuzz.Fuzz(f, func(t *testing.T, file string) {
		saved, err := crashsim.ReadPlan(strings.NewReader(file))
		if err != nil || saved.Plan.Check(profile) != nil {
			return
		}
		g := NewWithT(t)
		for _, plan := range append(saved.Plan.Simpler(profile), saved.Plan) {
			written, err := crashsim.EncodePlan(plan, saved.Platform)
			g.Expect(err).NotTo(HaveOccurred())
			again, err := crashsim.ReadPlan(bytes.NewReader(written))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(again.Plan.Check(profile)).To(Succeed())
			g.Expect(crashsim.EncodePlan(again.Plan, again.Platform)).To(Equal(written))
		}
	}, "testdata/plan-format-1.json")
}
