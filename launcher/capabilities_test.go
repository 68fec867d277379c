package launcher

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
)

var _ = Describe("a manifest's capabilities", func() {
	DescribeTable("are laid over the declared ones", func(text, want string) {
		declared := lifecycle.Capabilities{Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckManual}}}
		for _, object := range mustRead("capabilities: " + text).capabilities {
			Expect(json.Unmarshal(object, &declared)).To(Succeed())
		}
		Expect(json.Marshal(declared)).To(MatchJSON(want))
	},
		Entry("with an ack policy and its reason", "{receive: {ackPolicy: {reason: webhook-timeout, kind: immediate}}}",
			`{"receive":{"ackPolicy":{"kind":"immediate","reason":"webhook-timeout"}}}`),
		Entry("with a bare kind", "{receive: {ackPolicy: after-record}}", `{"receive":{"ackPolicy":{"kind":"after-record"}}}`),
		Entry("with receiving switched off", `{receive: {ackPolicy: ""}, live: {nativeStream: true, staleAfterMs: 5}, delivery: {direct: true}}`,
			`{"live":{"nativeStream":true,"staleAfterMs":5},"delivery":{"direct":true}}`),
	)

	DescribeTable("are refused with", func(text, want string) {
		Expect(read("capabilities: " + text)).Error().To(MatchError(ContainSubstring(want)))
	},
		Entry("an unknown ack policy", "{receive: {ackPolicy: soon}}", "'after-record'"),
		Entry("a typo inside an ack policy", "{receive: {ackPolicy: {knid: manual}}}", "there is no such capability"),
		Entry("a negative age", "{live: {staleAfterMs: -1}}", "live.staleAfterMs: "),
	)
})
