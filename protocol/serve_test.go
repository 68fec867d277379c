package protocol_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

var _ = Describe("Serve", func() {
	var (
		s      *stub
		p      *peer
		served func() (any, error)
	)
	call := func(id, method, params string) { p.answers(id, `"method":"`+method+`","params":`+params) }
	const a1 = `{"accountId":"a1"}`

	BeforeEach(func() {
		s = newStub()
		s.hangs, p = true, newPeer()
		s, in, out := s, p.in, p.out
		served = start(func() (any, error) { return nil, protocol.Serve(ctx, s, in, out) })
		call("1", "open", a1)
		Expect(p.hears()).To(MatchJSON(`{"jsonrpc":"2.0","id":1,"result":{}}`))
	})

	It("answers other calls while one hangs, and ends that one on cancel", func() {
		call("2", "send", a1)
		call(`"three"`, "delete", a1)
		Expect(p.hears()).To(MatchJSON(`{"jsonrpc":"2.0","id":"three","result":{}}`))
		p.says(`{"jsonrpc":"2.0","method":"cancel","params":{"id":2}}`)
		Expect(p.hears()).To(MatchJSON(`{"jsonrpc":"2.0","id":2,"error":
			{"code":-32000,"message":"context canceled","data":{"kind":"unknown","sent":"maybe"}}}`))
	})

	It("answers nothing that is not a request, and -32601 to an unknown method", func() {
		p.says("hello")
		p.says(`{"jsonrpc":"2.0","method":"novel"}`)
		p.says(`{"jsonrpc":"2.0","method":"cancel","params":{"id":99}}`)
		p.answers("7", `"result":{}`)
		call("2", "novel", a1)
		Expect(p.hears()).To(MatchJSON(`{"jsonrpc":"2.0","id":2,"error":{"code":-32601,"message":"method not found"}}`))
	})

	It("says when it cannot read the params", func() {
		call("2", "send", `{"accountId":"a1","attempt":"first"}`)
		Expect(p.hears()).To(And(ContainSubstring("cannot read the params"), ContainSubstring("attempt")))
	})

	It("cancels and answers the open calls when its input ends", func() {
		call("2", "send", a1)
		p.exits()
		Expect(p.hears()).To(ContainSubstring("context canceled"))
		Expect(served()).Error().NotTo(HaveOccurred())
	})

	It("ends an account's context and its requests when its input ends", func() {
		wait := s.gateway.(lifecycle.OrderedGateway).Accept(lifecycle.Event{Class: lifecycle.ClassIgnore})
		Expect(p.hears()).To(HavePrefix(`{"jsonrpc":"2.0","id":1,"method":"inbound","params":{"accountId":"a1",`))
		p.exits()
		Expect(wait(ctx)).Error().To(MatchError(ContainSubstring("closed the adapter's stdin")))
		Expect(s.opened.Done()).To(BeClosed())
	})

	It("fails at a line that is too long", func() {
		Expect(p.writer.Write(make([]byte, protocol.MaxLineBytes))).Error().NotTo(HaveOccurred())
		Expect(served()).Error().To(MatchError(ContainSubstring("longer than 32 MiB")))
	})
})
