package turn_test

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
	"github.com/conform/conform/lifecycle/turn"
)

var _ = Describe("a turn", func() {
	var (
		adapter *twoPaths
		channel *turn.Channel
		handler lifecycle.Handler
		request lifecycle.Request
	)
	pong := lifecycle.Payload{Text: "pong"}
	BeforeEach(func() {
		engine, err := lifecycle.Open(lifecycle.Config{
			Store:   &uncommitting{Store: memstore.New()},
			Handler: func(ctx context.Context, d *lifecycle.Dispatch) error { return handler(ctx, d) },
		})
		Expect(err).NotTo(HaveOccurred())
		adapter = &twoPaths{}
		channel = &turn.Channel{Engine: engine, Adapter: adapter, Durable: true}
		channel.Capabilities.Delivery.Direct = true
		engine.Attach("bot", adapter, channel.Capabilities)
		request = lifecycle.Request{IdempotencyKey: "k", Message: lifecycle.Message{AccountID: "bot", Target: room, Payloads: []lifecycle.Payload{pong}}}
	})

	DescribeTable("answers", func(change func(), want turn.Answer, paths ...string) {
		change()
		Expect(channel.DeliverDurably(ctx, request).Answer).To(Equal(want))
		Expect(adapter.delivered).To(BeEmpty())
		parts, err := channel.Deliver(ctx, request)
		Expect(err).NotTo(HaveOccurred())
		Expect(parts).To(HaveLen(len(paths)))
		Expect(adapter.paths).To(HaveExactElements(paths))
	},
		Entry("handled_visible, and sends nothing more", func() {}, turn.HandledVisible, "durable"),
		Entry("handled_no_send for blank text", func() { request.Message.Payloads[0].Text = " \n" }, turn.HandledNoSend),
		Entry("unsupported, and falls back", func() { request.Message.Silent = true }, turn.Unsupported, "direct"),
		Entry("not_applicable without the opt-in, and falls back", func() { channel.Durable = false }, turn.NotApplicable, "direct"),
		Entry("not_applicable, and delivers no empty final", func() { channel.Durable, request.Message.Payloads = false, nil }, turn.NotApplicable),
	)

	It("answers failed with what landed, and does not fall back", func() {
		adapter.err = &lifecycle.Failure{Kind: lifecycle.KindNotFound, Sent: lifecycle.SentNo, Parts: []lifecycle.Part{{PlatformMessageID: "half"}}}
		Expect(channel.DeliverDurably(ctx, request)).To(And(
			HaveField("Answer", turn.Failed), HaveField("Err", adapter.err), HaveField("Receipt.PrimaryPlatformMessageID", "half")))
		Expect(adapter.paths).To(HaveExactElements("durable"))
		_, err := channel.Deliver(ctx, request)
		Expect(err).To(MatchError(adapter.err))
		Expect(adapter.delivered).To(BeEmpty())
	})

	DescribeTable("is unsupported until the adapter declares", func(missing string, need func() (declared *bool)) {
		declared := need()
		Expect(channel.DeliverDurably(ctx, request)).To(Equal(turn.Delivery{Answer: turn.Unsupported, Missing: missing}))
		*declared = true
		Expect(channel.DeliverDurably(ctx, request).Answer).To(Equal(turn.HandledVisible))
	},
		Entry("silence", "delivery.silent", func() *bool { request.Message.Silent = true; return &channel.Capabilities.Delivery.Silent }),
		Entry("hooks", "delivery.hooks", func() *bool { channel.NeedsHooks = true; return &channel.Capabilities.Delivery.Hooks }),
		Entry("replies", "threads.reply", func() *bool {
			request.Message.Relation = &lifecycle.Relation{ReplyToID: "7"}
			return &channel.Capabilities.Threads.Reply
		}),
		Entry("quotes", "threads.quote", func() *bool {
			request.Message.Relation = &lifecycle.Relation{Quote: "why"}
			return &channel.Capabilities.Threads.Quote
		}),
	)

	Context("on the direct path", func() {
		BeforeEach(func() { channel.Durable = false })

		It("tries once, with the whole message under an id, and names what landed", func() {
			landed := []lifecycle.Part{{PlatformMessageID: "half"}}
			adapter.err = &lifecycle.Failure{Kind: lifecycle.KindTransient, Parts: landed}
			parts, err := channel.Deliver(ctx, request)
			Expect(err).To(MatchError(adapter.err))
			Expect(parts).To(Equal(landed))
			Expect(adapter.delivered).To(ConsistOf(And(HaveField("Message.ID", "k"), HaveField("Message.Payloads", ConsistOf(pong)))))
		})

		It("refuses a final with neither key nor id", func() {
			request.IdempotencyKey = ""
			Expect(channel.Deliver(ctx, request)).Error().To(MatchError(ContainSubstring("needs an idempotency key")))
		})

		It("says when the adapter has none", func() {
			channel.Capabilities.Delivery.Direct = false
			Expect(channel.Deliver(ctx, request)).Error().To(MatchError(errors.ErrUnsupported))
		})
	})

	Context("whose event is dispatched twice", func() {
		dispatchTwice := func(with lifecycle.Handler) {
			GinkgoHelper()
			handler = with
			Expect(channel.Engine.Receive(ctx, lifecycle.Event{Message: lifecycle.Message{ID: "1", AccountID: "bot", Target: room}})).To(Equal(lifecycle.Dispatched))
			Expect(channel.Engine.Drain(ctx)).To(MatchError(lifecycle.ErrStore))
			Expect(channel.Engine.Drain(ctx)).To(Succeed())
		}
		answering := func(err error) lifecycle.Handler {
			return channel.Handler(func(_ context.Context, event lifecycle.Event) (lifecycle.Message, error) {
				return event.Answer(pong), err
			})
		}

		It("answers once on a durable channel", func() {
			dispatchTwice(answering(nil))
			Expect(adapter.paths).To(HaveExactElements("durable"))
		})

		It("delivers again, under the same key and id, on any other", func() {
			channel.Durable = false
			dispatchTwice(answering(nil))
			Expect(adapter.paths).To(HaveExactElements("direct", "direct"))
			Expect(adapter.delivered[1]).To(Equal(adapter.delivered[0]))
		})

		It("delivers nothing when no answer could be made", func() {
			dispatchTwice(answering(errors.New("no model")))
			Expect(adapter.paths).To(BeEmpty())
		})

		It("sends a prepared dispatcher's final once, and nothing ahead of it", func() {
			dispatchTwice(turn.Prepared(func(ctx context.Context, event lifecycle.Event, send turn.SendContext) error {
				adapter.paths = append(adapter.paths, "callback")
				Expect(send(ctx, event.Answer(pong))).To(HaveField("PrimaryPlatformMessageID", "durable"))
				return nil
			}))
			Expect(adapter.paths).To(HaveExactElements("callback", "durable", "callback"))
		})
	})
})
