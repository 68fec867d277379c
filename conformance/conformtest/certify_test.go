package conformtest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance/conformtest"
	"github.com/conform/conform/conformance/internal/usertest"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

func TestAdapter(t *testing.T) {
	if usertest.IsRunning() {
		newChannel, options := usertest.Setup()
		conformtest.Certify(t, newChannel, options)
		return
	}
	RegisterFailHandler(Fail)
	RunSpecs(t, "conformtest")
}

const (
	clean     = "^send/short/direct/clean$"
	cleanOnly = "FOCUS=" + clean
	doubling  = "ADAPTER=doubling"
)

func goTest(passes bool, variables []string, flags ...string) string {
	GinkgoHelper()
	output, passed := usertest.GoTest(variables, flags...)
	Expect(passed).To(Equal(passes), output)
	return output
}

var _ = Describe("A Go test", func() {
	It("passes for a sound adapter, and says when only some cases ran", func() {
		Expect(goTest(true, []string{cleanOnly}, "-test.v")).To(ContainSubstring("PASSED  a partial run"))
	})

	It("fails in a subtest for the cause, at the user's line and with the terminal's text", func() {
		Expect(goTest(false, []string{cleanOnly, doubling})).To(MatchRegexp(
			`--- FAIL: TestAdapter/delivery\.no-duplicate .*\n +certify_test\.go:\d+: \n +FAIL  qa  send/short/direct/clean\n(?s:.*)  > (?s:.*)  Fix: `))
	})

	It("fails though -run leaves out the subtests that fail", func() {
		Expect(goTest(false, []string{cleanOnly, doubling}, "-test.run=TestAdapter/other")).To(ContainSubstring("BROKEN  delivery.no-duplicate"))
	})

	It("fails when no case ran", func() {
		Expect(goTest(false, []string{"FOCUS=^nothing"})).To(ContainSubstring("NO VERDICT  no case ran"))
	})

	It("fails when the adapter does not start", func() {
		Expect(goTest(false, []string{"ADAPTER=absent"})).To(ContainSubstring("the subject made no channel"))
	})

	It("says how to write its baseline, and then skips what that knows", func() {
		baseline := "BASELINE=" + filepath.Join(GinkgoT().TempDir(), "baseline.json")
		Expect(goTest(false, []string{doubling, baseline})).To(MatchRegexp(`CONFORM_UPDATE_BASELINE=1 go test -count=1 \S+/conformtest\n`))
		goTest(true, []string{doubling, baseline, "CONFORM_UPDATE_BASELINE=1"})
		Expect(goTest(true, []string{doubling, baseline, cleanOnly}, "-test.v")).To(ContainSubstring("--- SKIP: TestAdapter/delivery.no-duplicate"))
	})
})

var _ = Describe("A launched adapter", func() {
	It("is held to what its manifest requires, with the command's seed", func(ctx SpecContext) {
		manifest := filepath.Join(GinkgoT().TempDir(), "conform.yaml")
		Expect(os.WriteFile(manifest, []byte("require: [exactly-once]"), 0o600)).To(Succeed())
		adapter, err := launcher.Prepare(ctx, "builtin:qa", launcher.Options{Manifest: manifest})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(adapter.Close)

		report, err := conformtest.Run(ctx, adapter, conformtest.Options{Focus: regexp.MustCompile(clean)})
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Gate.Required).To(ConsistOf(ContainSubstring("exactly-once")))
		Expect(report.Certificate.Seed).To(BeEquivalentTo(1))
	})
})
