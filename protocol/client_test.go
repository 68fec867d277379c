package protocol_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

var _ = Describe("Connect", func() {
	DescribeTable("reads maxAccounts", func(fields string, want int) {
		a, err := connectRaw(initialized(fields))
		Expect(err).NotTo(HaveOccurred())
		Expect(a.client.Describe()).To(Equal(lifecycle.Description{MaxAccounts: want}))
	},
		Entry("as 1 when absent", "", 1),
		Entry("as 1 when null, like the other fields", `,"maxAccounts":null,"name":null,"capabilities":{"text":null}`, 1),
		Entry("as no limit when 0", `,"maxAccounts":0`, 0),
		Entry("when written 1000.0", `,"maxAccounts":1000.0`, 1000),
		Entry("when written 1e3", `,"maxAccounts": 1e3 `, 1000),
		Entry("beside unknown fields", `,"maxAccounts":2,"colour":[1]`, 2),
	)

	DescribeTable("accepts a line", func(line string) {
		a, err := connectRaw(line)
		Expect(err).NotTo(HaveOccurred())
		Expect(a.client.Describe().Name).To(Equal("tiny"))
	},
		Entry("that ends in CRLF", initialized(`,"name":"tiny"`)+"\r"),
		Entry("that begins with a byte order mark", "\uFEFF"+initialized(`,"name":"tiny"`)),
	)

	It("refuses another protocol version", func() {
		_, err := connectRaw(`{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":2}}`)
		Expect(err).To(MatchError(ContainSubstring("protocol version 2")))
	})

	It("takes a bare string as the kind of an ack policy", func() {
		a, err := connectRaw(initialized(`,"capabilities":{"receive":{"ackPolicy":"manual"}}`))
		Expect(err).NotTo(HaveOccurred())
		Expect(a.client.Describe().Capabilities.Receive.AckPolicy).To(Equal(lifecycle.AckPolicy{Kind: lifecycle.AckManual}))
	})

	It("names a capability of the wrong type", func() {
		_, err := connectRaw(initialized(`,"capabilities":{"text":{"maxLength":1.5}}`))
		Expect(err).To(malformedAt("/capabilities/text/maxLength"))
	})
})

var _ = Describe("a client", func() {
	var a *rawAdapter
	BeforeEach(func() { a = openRaw() })

	DescribeTable("logs and goes past", func(line string) {
		sent := a.send(ctx)
		a.says(line)
		a.answers("3", partsNamed("x"))
		Expect(sent()).To(named("x"))
		Expect(a.log).To(Receive(Equal(line)))
	},
		Entry("a line of text", "SDK ready"),
		Entry("JSON that is not JSON-RPC", `{"level":"info","id":3}`),
		Entry("JSON that is too deep, and not JSON-RPC", nested(1000)),
	)

	DescribeTable("logs what is wrong with", func(line, hint string) {
		a.says(line)
		Eventually(a.log).Should(Receive(HavePrefix(hint)))
	},
		Entry("half an answer", `{"jsonrpc":"2.0","id":3,"res`, "not one JSON-RPC 2.0 object on a line of its own: {"),
		Entry("an answer behind other output", `50%{"jsonrpc":"2.0","id":3,"result":{}}`, "not one JSON-RPC 2.0 object on a line of its own: 50%"),
		Entry("a misspelt method", `{"jsonrpc":"2.0","method":"inbund"}`, "conform has no method inbund"),
		Entry("an event for no account", `{"jsonrpc":"2.0","method":"inbound","params":{"accountId":"x"}}`, `conform refused a call: cancelled: account "x"`),
	)

	It("logs an error that has no id", func() {
		a.answers("null", `"error":{"code":-32601}`)
		Eventually(a.log).Should(Receive(ContainSubstring("-32601")))
		Expect(a.malformed).NotTo(Receive())
	})

	It("matches answers that come out of order", func() {
		first, second := a.send(ctx), a.send(ctx)
		a.answers("4", partsNamed("second"))
		Expect(second()).To(named("second"))
		a.answers("3.0", partsNamed("first"))
		Expect(first()).To(named("first"))
	})

	DescribeTable("reports an answer, and keeps waiting, when its id", func(id string) {
		sent := a.send(ctx)
		a.answers(id, partsNamed("wrong"))
		a.answers("3", partsNamed("right"))
		Expect(sent()).To(named("right"))
		Expect(a.malformed).To(Receive(malformedAt(id)))
	},
		Entry("was never used", "99"),
		Entry("was answered before", "2"),
		Entry("has become a string", `"3"`),
		Entry("is a fraction", "3.5"),
		Entry("is null", "null"),
	)

	It("answers an unknown request with -32601", func() {
		a.answers(`"r1"`, `"method":"novel"`)
		Expect(a.hears()).To(MatchJSON(`{"jsonrpc":"2.0","id":"r1","error":{"code":-32601,"message":"method not found"}}`))
	})

	It("sends cancel for a call that it gives up, and ignores the late answer", func() {
		waiting, stop := context.WithCancel(ctx)
		sent := a.send(waiting)
		stop()
		Expect(sent()).Error().To(And(MatchError(context.Canceled), inDoubt))
		Expect(a.hears()).To(MatchJSON(`{"jsonrpc":"2.0","method":"cancel","params":{"id":3}}`))

		next := a.send(ctx)
		a.answers("3", partsNamed("late"))
		a.answers("4", partsNamed("next"))
		Expect(next()).To(named("next"))
		Expect(a.malformed).NotTo(Receive())
	})

	It("writes nothing for a call that is already given up", func() {
		ended, stop := context.WithCancel(ctx)
		stop()
		Expect(a.remote.Send(ended, lifecycle.SendRequest{})).Error().To(And(MatchError(context.Canceled), readAs(lifecycle.KindTransient, lifecycle.SentNo)))
		Expect(a.sendAnswered(partsNamed("x"))).To(named("x"))
	})

	It("can give up on an adapter that stops reading", func() {
		waiting, stop := context.WithCancel(ctx)
		sent := start(func() ([]lifecycle.Part, error) { return a.remote.Send(waiting, lifecycle.SendRequest{}) })
		Expect(a.reader.Read(make([]byte, 1))).To(Equal(1))
		stop()
		Expect(sent()).Error().To(And(MatchError(context.Canceled), inDoubt))
	})

	It("refuses to open an account with no id", func() {
		Expect(a.client.Open(ctx, lifecycle.Account{})).Error().To(MatchError("the account needs an id"))
	})

	Context("whose adapter exits", func() {
		It("leaves an open call in doubt, and knows that a later one sent nothing", func() {
			sent := a.send(ctx)
			a.exits()
			Expect(sent()).Error().To(And(MatchError(protocol.ErrGone), inDoubt))
			Expect(a.client.Done()).To(BeClosed())
			Expect(a.remote.Send(ctx, lifecycle.SendRequest{})).Error().To(And(MatchError(protocol.ErrGone), readAs(lifecycle.KindTransient, lifecycle.SentNo)))
		})

		It("takes its last answer, even with no line end", func() {
			sent := a.send(ctx)
			Expect(a.writer.Write([]byte(`{"jsonrpc":"2.0","id":3,` + partsNamed("x") + `}`))).Error().NotTo(HaveOccurred())
			a.exits()
			Expect(sent()).To(named("x"))
		})
	})

	It("reads an answer of a megabyte", func() {
		Expect(a.sendAnswered(partsNamed(strings.Repeat("x", 1<<20)))).To(ConsistOf(HaveField("PlatformMessageID", HaveLen(1<<20))))
	})
})
