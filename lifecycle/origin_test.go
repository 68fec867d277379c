package lifecycle_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("the echo of a gateway's failure notice", func() {
	var r *chatRig
	BeforeEach(func() {
		r = newChatRig(able(keyed))
		r.config.Access = allowing(Access{AllowBots: BotsOn})
		r.handle = func(context.Context, *Dispatch) error { return nil }
		r.restart()
	})

	DescribeTable("is dropped", func(mode AllowBots) {
		r.config.Access = allowing(Access{AllowBots: mode})
		r.restart()
		Expect(r.accept(said("room", "failed", byBot, tagged, mentioning))).To(droppedAs(DropNoticeEcho))
	},
		Entry("with allowBots off", BotsOff), Entry("with allowBots mentions", BotsMentions), Entry("with allowBots on", BotsOn),
	)

	DescribeTable("is not what", func(changes ...func(*Event)) {
		Expect(r.accept(said("room", "failed", changes...))).To(dispatched)
	},
		Entry("a human writes with the tag", tagged),
		Entry("a bot writes in a direct chat", byBot, tagged, directly),
		Entry("a bot writes without the tag", byBot),
		Entry("has another echo policy", byBot, tagged, func(e *Event) { e.Message.Origin.EchoPolicy = "keep" }),
		Entry("has another source", byBot, tagged, func(e *Event) { e.Message.Origin.Source = "external_bot" }),
		Entry("has another kind", byBot, tagged, func(e *Event) { e.Message.Origin.Kind = "status" }),
	)

	It("stays dropped when it is announced again without its tag", func() {
		r.accept(said("room", "failed", byBot, tagged))
		r.restart()
		Expect(r.accept(said("room", "failed", byBot))).To(duplicate)
	})

	Context("on a platform with no hidden field", func() {
		notice := func(texts ...string) Request {
			request := say("room", texts...)
			request.Message.Origin = GatewayFailure("missing_api_key")
			return request
		}
		// The chat numbers its posts from 1.
		echo := func(chat, id string) Event { return said(chat, id, byBot, toOther) }
		BeforeEach(func() {
			r.can.Origin = OriginRegistry
			r.restart()
		})

		It("is known by the id of any of its parts, in its chat alone, after a restart too", func() {
			Expect(r.Engine.Send(ctx, notice("a", "b"))).Error().NotTo(HaveOccurred())
			Expect(r.Engine.Send(ctx, say("room", "ordinary"))).Error().NotTo(HaveOccurred())
			r.restart()
			Expect(r.accept(echo("room", "1"))).To(droppedAs(DropNoticeEcho))
			Expect(r.accept(echo("room", "2"))).To(droppedAs(DropNoticeEcho))
			Expect(r.accept(echo("room", "3"))).To(dispatched)
			Expect(r.accept(echo("lobby", "1"))).To(dispatched)
		})

		It("is known by its thread's id too, where a thread is a chat of its own", func() {
			inThread := notice("a")
			inThread.Message.Target.ThreadID = "thread"
			Expect(r.Engine.Send(ctx, inThread)).Error().NotTo(HaveOccurred())
			Expect(r.accept(echo("room", "1"))).To(droppedAs(DropNoticeEcho))
			Expect(r.accept(echo("thread", "1"))).To(droppedAs(DropNoticeEcho))
		})

		It("is known when the notice names no channel", func() {
			var gateway Gateway
			for _, id := range []string{"bot", "other"} {
				Expect(r.Connect(ctx, channel{r.chat, func(a Account) error { gateway = a.Gateway; return nil }}, Account{ID: id})).Error().NotTo(HaveOccurred())
			}
			Expect(r.Engine.Send(ctx, notice("a"))).Error().NotTo(HaveOccurred())
			Expect(gateway.Inbound(ctx, echo("room", "1"))).To(Equal(Dropped))
		})

		It("waits for the receipt that it has beaten, as does any bot in that room and no one else", func() {
			held, release := r.hold("send")
			background(r.Run)
			Expect(r.Submit(notice("a"))).Error().NotTo(HaveOccurred())
			Eventually(held).Should(BeClosed())
			r.accept(echo("room", "1"))
			r.accept(echo("room", "unrelated"))
			r.accept(said("room", "human"))
			r.accept(echo("lobby", "elsewhere"))
			Eventually(r.heard).Should(ConsistOf("human", "elsewhere"))
			release()
			Eventually(r.store.OpenRecords).Should(BeEmpty())
			Expect(r.heard()).To(ConsistOf("human", "elsewhere", "unrelated"))
		})

		It("waits across a crash, until recovery has found the id", func() {
			r.store.gate = refusing(inStatus(RecordNotice))
			Expect(errorOf(r.Engine.Send(ctx, notice("a")))).To(MatchError(errDisk))
			r.accept(echo("room", "1"))
			r.restart()
			r.drain()
			Expect(r.heard()).To(BeEmpty())
			Expect(r.store.OpenRecords()).To(BeEmpty())
		})

		It("gets through once the notice is parked without its id", func() {
			r.can.Delivery = bare
			r.restart()
			r.on("send", ackLost)
			Expect(r.Submit(notice("a"))).Error().NotTo(HaveOccurred())
			r.accept(echo("room", "1"))
			r.drain()
			Expect(r.heard()).To(Equal([]string{"1"}))
		})
	})
})
