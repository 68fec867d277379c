package conformspec_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance/conformspec"
	"github.com/conform/conform/conformance/internal/usertest"
)

func TestSuite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "conformspec")
}

var _ = Describe("A Ginkgo suite", func() {
	if usertest.IsRunning() {
		newChannel, options := usertest.Setup()
		conformspec.ItIsCertified(newChannel, options, Label("chat"))
		return
	}
	const cleanOnly = "FOCUS=^send/short/direct/clean$"

	DescribeTable("has one spec, with its decorators, that",
		func(passes bool, says string, variables ...string) {
			output, passed := usertest.GoTest(variables, "-ginkgo.v", "-ginkgo.no-color", "-ginkgo.label-filter=chat")
			Expect(passed).To(Equal(passes), output)
			Expect(output).To(And(ContainSubstring("Ran 1 of 1 Specs"), MatchRegexp(says)))
		},
		Entry("passes for a sound adapter, and is named as partial", true, `passes conform's cases that match(?s:.*)PASSED  a partial run`, cleanOnly),
		Entry("fails for a broken one, with the terminal's text", false,
			`FAIL  qa  send/short/direct/clean\n(?s:.*)  > (?s:.*)BROKEN  delivery\.no-duplicate`, cleanOnly, "ADAPTER=doubling"),
		Entry("fails when no case ran", false, "NO VERDICT  no case ran", "FOCUS=^nothing"),
		Entry("fails when the adapter does not start", false, "the subject made no channel", "ADAPTER=absent"),
	)
})
