package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/conform/conform/lifecycle"
)

var _ = Describe("an adapter's request", func() {
	var (
		a    *rawAdapter
		g    *stubGateway
		stop context.CancelFunc
	)
	const chat = `"target":{"kind":"group","id":"c"}`
	asks := func(id, method, fields string) {
		GinkgoHelper()
		a.answers(id, `"method":"`+method+`","params":{"accountId":"a1",`+fields+`}`)
	}
	message := func(id, fields string) string { return `"message":{"id":"` + id + `",` + chat + fields + `}` }
	plain := lifecycle.Message{ID: "m", Target: lifecycle.Target{Kind: "group", ID: "c"}}
	outcome := func(id, outcome string) OmegaMatcher {
		return MatchJSON(`{"jsonrpc":"2.0","id":` + id + `,"result":{"outcome":"` + outcome + `"}}`)
	}
	code := func(code int) OmegaMatcher {
		return WithTransform(func(line string) int64 { return gjson.Get(line, "error.code").Int() }, BeEquivalentTo(code))
	}
	next := func() (call gatewayCall) {
		GinkgoHelper()
		Eventually(g.calls).Should(Receive(&call))
		return call
	}
	// beginOpen leaves open, whose id is 2, unanswered.
	beginOpen := func(gateway lifecycle.Gateway) func() (lifecycle.Adapter, error) {
		var err error
		a, err = connectRaw(initialized(""))
		Expect(err).NotTo(HaveOccurred())
		receiving := account
		receiving.Receive, receiving.Gateway = true, gateway
		var opening context.Context
		opening, stop = context.WithCancel(ctx)
		DeferCleanup(stop)
		opened := start(func() (lifecycle.Adapter, error) { return a.client.Open(opening, receiving) })
		Expect(gjson.Get(a.hears(), "params.receive").Raw).To(Equal("true"))
		return opened
	}
	BeforeEach(func() { g = newStubGateway() })

	It("may come before open is answered, with the id of that call", func() {
		opened := beginOpen(g)
		asks("2", "inbound", message("m", ""))
		next().answer <- nil
		Expect(a.hears()).To(outcome("2", "dispatched"))
		a.answers("2", `"result":{"webhookUrl":"http://hook.test/in"}`)
		Expect(opened()).To(WithTransform(lifecycle.Adapter.WebhookURL, Equal("http://hook.test/in")))
	})

	It("is refused once open has failed", func() {
		opened := beginOpen(g)
		a.answers("2", `"error":{"code":1}`)
		Expect(opened()).Error().To(HaveOccurred())
		asks("1", "inbound", message("m", ""))
		Expect(a.hears()).To(ContainSubstring("is not open"))
	})

	It("reaches an ordered gateway in the order of the lines, while the earlier ones wait", func() {
		beginOpen(orderedGateway{g})
		for n := range 50 {
			asks(strconv.Itoa(n), "inbound", message(strconv.Itoa(n), ""))
		}
		for n := range 50 {
			Expect(next().event.Message.ID).To(Equal(strconv.Itoa(n)))
		}
	})

	Context("for an open account", func() {
		BeforeEach(func() {
			opened := beginOpen(g)
			a.answers("2", `"result":{}`)
			var err error
			a.remote, err = opened()
			Expect(err).NotTo(HaveOccurred())
		})

		It("holds up neither a later one nor an answer", func() {
			asks(`"first"`, "inbound", message("m1", ""))
			first := next()
			asks("3", "inbound", message("m2", ""))
			next().answer <- nil
			Expect(a.hears()).To(outcome("3", "dispatched"))
			Expect(a.sendAnswered(partsNamed("x"))).To(named("x"))
			first.answer <- nil
			Expect(a.hears()).To(outcome(`"first"`, "dispatched"))
		})

		DescribeTable("is read", func(fields string, change func(*lifecycle.Event)) {
			want := lifecycle.Event{Message: plain}
			change(&want)
			asks("1", "inbound", fields)
			Expect(next().event).To(Equal(want))
			Expect(a.malformed).NotTo(Receive())
		},
			Entry("with nulls and unknown fields", message("m", `,"sender":null,"relation":null,"origin":null,"payloads":null,"raw":null,"x":1`)+`,"class":null,"ackPolicy":null,"y":[]`,
				func(*lifecycle.Event) {}),
			Entry("with a whole number written as a fraction", message("m", `,"timestamp":5.0`), func(e *lifecycle.Event) { e.Message.Timestamp = 5 }),
			Entry("with an ack policy", message("m", "")+`,"ackPolicy":{"kind":"immediate","reason":"webhook-timeout"}`,
				func(e *lifecycle.Event) {
					e.AckPolicy = lifecycle.AckPolicy{Kind: "immediate", Reason: "webhook-timeout"}
				}),
			Entry("with a bare kind for the ack policy", message("m", "")+`,"ackPolicy":"manual"`, func(e *lifecycle.Event) { e.AckPolicy.Kind = "manual" }),
			Entry("with its origin", message("m", `,"origin":{"source":"user","schemaVersion":1.0,"code":null}`),
				func(e *lifecycle.Event) { e.Message.Origin = &lifecycle.Origin{Source: "user", SchemaVersion: 1} }),
			Entry("without an origin that is text", message("m", `,"origin":"openclaw"`), func(*lifecycle.Event) {}),
			Entry("without an origin that has a wrong field", message("m", `,"origin":{"source":"openclaw","schemaVersion":"1"}`), func(*lifecycle.Event) {}),
			Entry("without an origin whose version is beyond counting", message("m", `,"origin":{"source":"x","schemaVersion":1e30}`), func(*lifecycle.Event) {}),
			Entry("as ignored, whatever its message", `"class":"ignore","message":{"id":7}`, func(e *lifecycle.Event) { *e = lifecycle.Event{Class: "ignore"} }),
		)

		DescribeTable("gets -32602, and is reported, with", func(method, params, field string) {
			a.answers("1", `"method":"`+method+`"`+params)
			Expect(a.hears()).To(And(code(-32602), ContainSubstring(field)))
			Expect(a.malformed).To(Receive(And(malformedAt(field), MatchError(HavePrefix(method)))))
			Expect(g.calls).NotTo(Receive())
		},
			Entry("no params", "inbound", "", "'accountId'"),
			Entry("a number for the account", "inbound", `,"params":{"accountId":1,"class":"ignore"}`, "/accountId"),
			Entry("no message", "inbound", `,"params":{"accountId":"a1"}`, "'message'"),
			Entry("a number for an id", "inbound", `,"params":{"accountId":"a1","message":{"id":7,`+chat+`}}`, "/message/id"),
			Entry("an empty id", "inbound", `,"params":{"accountId":"a1",`+message("", "")+`}`, "/message/id"),
			Entry("an unknown ack policy", "inbound", `,"params":{"accountId":"a1","ackPolicy":"soon",`+message("m", "")+`}`, "/ackPolicy"),
			Entry("no target to submit to", "submit", `,"params":{"accountId":"a1","message":{"id":"m"}}`, "'target'"),
		)

		It("is taken, and not answered, without an id", func() {
			a.says(`{"jsonrpc":"2.0","method":"inbound","params":{"accountId":"a1",` + message("m", "") + `}}`)
			next().answer <- nil
			asks("1", "inbound", message("m2", ""))
			next().answer <- nil
			Expect(a.hears()).To(outcome("1", "dispatched"))
		})

		It("gets a failure, whatever the gateway's error", func() {
			asks("1", "submit", message("m", ""))
			next().answer <- fmt.Errorf("rendering: %w", errors.ErrUnsupported)
			Expect(a.hears()).To(code(-32000))
		})

		It("is refused, and not reported, for an unknown account", func() {
			a.answers("1", `"method":"inbound","params":{"accountId":"other","message":7}`)
			Expect(a.hears()).To(And(code(-32000), ContainSubstring("is not open")))
			Expect(a.malformed).NotTo(Receive())
		})

		It("ends at close, after which it is refused and not reported", func() {
			asks("1", "inbound", message("m", ""))
			next()
			closed := start(func() (any, error) { return nil, a.remote.Close(ctx) })
			Expect(a.hears()).To(ContainSubstring(`"close"`))
			Expect(a.hears()).To(code(-32000))
			a.answers("3", `"result":{}`)
			Expect(closed()).Error().NotTo(HaveOccurred())
			asks("2", "inbound", message("m", ""))
			Expect(a.hears()).To(ContainSubstring("is not open"))
			Expect(a.malformed).NotTo(Receive())
		})

		It("is refused as an event, and still taken as a submit, once the context of Open has ended", func() {
			stop()
			asks("1", "inbound", message("m", ""))
			Expect(a.hears()).To(ContainSubstring("has stopped receiving"))
			asks("2", "submit", message("m", ""))
			next().answer <- nil
			Expect(a.hears()).To(ContainSubstring(`"parts":[]`))
		})

		DescribeTable("stops waiting", func(method string, end func()) {
			asks(`"r"`, method, message("m", ""))
			waiting := next().ctx
			Expect(waiting.Err()).NotTo(HaveOccurred())
			end()
			Eventually(waiting.Done()).Should(BeClosed())
		},
			Entry("as an event when the adapter exits", "inbound", func() { a.exits() }),
			Entry("as a submit when the adapter exits", "submit", func() { a.exits() }),
			Entry("when the adapter cancels it", "inbound", func() { a.says(`{"jsonrpc":"2.0","method":"cancel","params":{"id":"r"}}`) }),
		)
	})
})
