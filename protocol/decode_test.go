package protocol_test

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

var _ = Describe("an answer", func() {
	var a *rawAdapter
	BeforeEach(func() { a = openRaw() })

	failure := func(data string) string { return `"error":{"code":-32000,"message":"oh","data":` + data + `}` }

	It("may have null for what is absent", func() {
		Expect(a.sendAnswered(`"error":null,"result":{"parts":[{"platformMessageId":null,"kind":null,"index":null,"url":null}]}`)).
			To(Equal([]lifecycle.Part{{}}))
	})

	It("may write a whole number as a fraction, and keeps its own JSON as it is", func() {
		const own = `{"z":1.0,"a":12345678901234567891}`
		Expect(a.sendAnswered(`"result":{"parts":[{"index":2.0,"threadId":"1.0","url":null,"raw":` + own + `}]}`)).
			To(Equal([]lifecycle.Part{{Index: 2, ThreadID: "1.0", Raw: []byte(own)}}))
	})

	DescribeTable("is malformed, at a named field, with", func(fields, field string) {
		Expect(a.sendAnswered(fields)).Error().To(malformedAt(field))
	},
		Entry("neither result nor error", `"other":1`, "neither result nor error"),
		Entry("a null result", `"result":null`, "want object"),
		Entry("no parts", `"result":{}`, "'parts'"),
		Entry("a number for an id", `"result":{"parts":[{"platformMessageId":7}]}`, "/parts/0/platformMessageId"),
		Entry("two bad fields, always at the same one", `"result":{"parts":[{"url":1,"kind":"gif"}]}`, "/parts/0/kind"),
		Entry("an index beyond all counting", `"result":{"parts":[{"index":1e30}]}`, "index"),
		Entry("an error that has no code", `"error":{"message":"oh"}`, "'code'"),
		Entry("no failure kind", failure(`{"sent":"no"}`), "'kind'"),
		Entry("an unknown failure kind", failure(`{"kind":"timeout","sent":"no"}`), "/kind"),
		Entry("a boolean for sent", failure(`{"kind":"transient","sent":false}`), "/sent"),
		Entry("a string for retryAfterMs", failure(`{"kind":"rate_limit","retryAfterMs":"3"}`), "/retryAfterMs"),
	)

	DescribeTable("is a failure", func(fields string, want lifecycle.Failure) {
		want.Message = "oh"
		Expect(a.sendAnswered(fields)).Error().To(MatchError(&want))
	},
		Entry("that may have sent, unless it says otherwise", failure(`{"kind":"auth","sent":null,"parts":null}`),
			lifecycle.Failure{Kind: "auth", Sent: "maybe"}),
		Entry("whose fractional wait is rounded up", failure(`{"kind":"rate_limit","sent":"no","retryAfterMs":1100.0000000000002}`),
			lifecycle.Failure{Kind: "rate_limit", Sent: "no", RetryAfterMs: 1101}),
		Entry("whatever else its data holds", failure(`{"kind":"auth","sent":"no","message":{"ok":false}}`),
			lifecycle.Failure{Kind: "auth", Sent: "no"}),
		Entry("with a code of -32000.0", `"error":{"code":-32000.0,"message":"oh","data":{"kind":"auth","sent":"no"}}`,
			lifecycle.Failure{Kind: "auth", Sent: "no"}),
	)

	It("says unsupported with -32601", func() {
		Expect(a.sendAnswered(`"error":{"code":-32601}`)).Error().To(MatchError(errors.ErrUnsupported))
	})

	DescribeTable("proves nothing, yet is well formed, with", func(fields string) {
		Expect(a.sendAnswered(fields)).Error().To(And(inDoubt, MatchError(ContainSubstring("boom")), Not(MatchError(lifecycle.ErrMalformed))))
	},
		Entry("any other code", `"error":{"code":-32603,"message":"boom","data":{"kind":"transient","sent":"no"}}`),
		Entry("-32000 and no data", `"error":{"code":-32000,"message":"boom"}`),
	)
})

var _ = It("has Validate name a definition that the schema lacks", func() {
	Expect(protocol.Validate("novel.result", []byte("{}"))).To(MatchError(ContainSubstring(`"novel.result"`)))
})
