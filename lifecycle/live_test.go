package lifecycle_test

import (
	"context"
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

func (r *chatRig) begin(mode LiveMode, changes ...func(*Message)) *Live {
	GinkgoHelper()
	request := say("alice", "answer")
	for _, change := range changes {
		change(&request.Message)
	}
	live, err := r.Begin(LiveRequest{Request: request, Mode: mode})
	Expect(err).NotTo(HaveOccurred())
	return live
}

// show waits for each text in turn.
func show(live *Live, texts ...string) *Live {
	GinkgoHelper()
	for _, text := range texts {
		live.Update(text)
		Expect(live.Flush(ctx)).To(Succeed())
	}
	return live
}

func final(text string) Message { return Message{Payloads: []Payload{{Text: text}}} }

func finish(live *Live, message Message) Receipt {
	GinkgoHelper()
	receipt, err := live.Finalize(ctx, message)
	Expect(err).NotTo(HaveOccurred())
	return receipt
}

func inOrder(texts ...string) OmegaMatcher { return Equal(texts) }

type stateless struct{ *chat }

func (stateless) BeginStream(context.Context, StreamRequest) (json.RawMessage, error) {
	return nil, nil
}

func (stateless) FinalizeStream(context.Context, StreamRequest) ([]Part, error) {
	return []Part{part("streamed")}, nil
}

var _ = Describe("a live message", func() {
	var r *chatRig
	BeforeEach(func() { r = newChatRig(able(keyed)) })

	DescribeTable("shows", func(mode LiveMode, lack func(*LiveCapabilities), want ...string) {
		if lack != nil {
			lack(&r.can.Live)
			r.restart()
		}
		receipt := finish(show(r.begin(mode), "a", "a b"), final("a b c"))
		Expect(r.log()).To(Equal(want))
		Expect(r.shown()).To(inOrder("a b c"))
		Expect(receipt.PlatformMessageIDs).To(inOrder("1"))
		Expect(r.store.Unfinished()).To(BeEmpty())
	},
		Entry("in one draft by default", nil, nil, "send a", "edit a b", "edit a b c"),
		Entry("its progress in one draft", LiveProgress, nil, "send a", "edit a b", "edit a b c"),
		Entry("in a native stream", LiveNative, nil, "begin a", "update a b", "finalize a b c"),
		Entry("no updates in block mode", LiveBlock, nil, "send a b c"),
		Entry("in a draft where there is no stream", LiveNative, func(c *LiveCapabilities) { c.NativeStream = false }, "send a", "edit a b", "edit a b c"),
		Entry("no progress that is not declared", LiveProgress, func(c *LiveCapabilities) { c.Progress = false }, "send a b c"),
		Entry("no draft that cannot be edited", LivePartial, func(c *LiveCapabilities) { c.Edit = false }, "send a b c"),
		Entry("no draft that cannot be removed", LivePartial, func(c *LiveCapabilities) { c.Delete = false }, "send a b c"),
	)

	DescribeTable("has no preview", func(change func(*Message)) {
		show(r.begin(LivePartial, change), "a")
		Expect(r.log()).To(BeEmpty())
	},
		Entry("for a quote reply", func(m *Message) { m.Relation = &Relation{Kind: RelationReply, Quote: "why"} }),
		Entry("for a failure notice", func(m *Message) { m.Origin = GatewayFailure("missing_api_key") }),
	)

	It("keeps a stream whose adapter has no state of its own", func() {
		r.Attach("bot", stateless{r.chat}, r.can)
		live := show(r.begin(LiveNative), "a")
		Expect(r.stored("answer").Live.Stream).To(MatchJSON(`{"mode":"native","staleAfterMs":60000}`))
		Expect(finish(live, final("done")).PlatformMessageIDs).To(inOrder("streamed"))
	})

	It("refuses an unknown mode", func() {
		Expect(r.Begin(LiveRequest{Request: say("alice", "a"), Mode: "typing"})).Error().To(MatchError(ContainSubstring(`"typing"`)))
	})

	It("shows only the latest text, once a second, and the final at once", func() {
		live := r.begin(LivePartial)
		for _, burst := range [][]string{{"a", "a b"}, {"a b c", "a b c d"}} {
			live.Update(burst[0])
			live.Update(burst[1])
			r.drain()
		}
		live.Update("never shown")
		finish(live, final("done"))
		Expect(r.log()).To(inOrder("send a b", "edit a b c d", "edit done"))
		Expect(r.clock.elapsed()).To(Equal(time.Second))
	})

	It("writes nothing for text that is blank, unchanged, too long or too late", func() {
		live := show(r.begin(LivePartial), " \n", "a", "a", long)
		finish(live, final("done"))
		show(live, "late")
		Expect(r.log()).To(inOrder("send a", "edit done"))
	})

	It("gives each write a key of its own", func() {
		finish(show(r.begin(LivePartial), "a", "b", "a"), final(long))
		keys := map[string]bool{}
		for _, made := range r.calls {
			keys[made.key] = true
		}
		Expect(keys).To(HaveLen(6))
	})

	It("drops an update that is rate limited, and holds the final for as long as it was asked to", func() {
		r.on("edit", limited(30*time.Second, ScopeTarget))
		finish(show(r.begin(LivePartial), "a", "b"), final("done"))
		Expect(r.log()).To(inOrder("send a", "edit b", "edit done"))
		Expect(r.clock.elapsed()).To(BeNumerically(">", 31*time.Second))
	})

	It("holds back nothing while it waits for its text", func() {
		show(r.begin(LivePartial), "a")
		Expect(r.Engine.Send(ctx, say("alice", "aside"))).Error().NotTo(HaveOccurred())
		Expect(r.clock.elapsed()).To(BeZero())
	})

	It("lets other messages pass while its text keeps coming", func() {
		live, text := show(r.begin(LivePartial), "a"), "a"
		r.fault = func(context.Context, call) outcome {
			text += "a"
			live.Update(text)
			return lands
		}
		live.Update("b")
		Expect(r.Engine.Send(ctx, say("alice", "aside"))).Error().NotTo(HaveOccurred())
		Expect(r.log()).To(inOrder("send a", "edit b", "send aside"))
	})

	It("sends its final behind what was recorded before that", func() {
		live := r.begin(LivePartial)
		live.Update("a")
		Expect(r.Submit(say("alice", "aside"))).Error().NotTo(HaveOccurred())
		finish(live, final("done"))
		Expect(r.shown()).To(inOrder("aside", "done"))
	})

	Context("with an edit in flight under Run", func() {
		var (
			live    *Live
			release func()
		)
		BeforeEach(func() {
			var held <-chan struct{}
			held, release = r.hold("edit")
			background(r.Run)
			live = show(r.begin(LivePartial), "a")
			live.Update("slow")
			Eventually(held).Should(BeClosed())
		})

		It("lets that settle before the final", func() {
			finalized, _ := background(func(ctx context.Context) error { return errorOf(live.Finalize(ctx, final("done"))) })
			Consistently(finalized, 20*time.Millisecond).ShouldNot(Receive())
			release()
			Eventually(finalized).Should(Receive(Succeed()))
			Expect(r.log()).To(inOrder("send a", "edit slow", "edit done"))
		})

		It("stops waiting when its context ends", func() {
			waiting, stop := context.WithTimeout(ctx, 5*time.Millisecond)
			defer stop()
			Expect(errorOf(live.Finalize(waiting, final("done")))).To(MatchError(context.DeadlineExceeded))
		})
	})

	DescribeTable("leaves nothing when it is cancelled", func(mode LiveMode, want ...string) {
		live := show(r.begin(mode), "a")
		Expect(live.Cancel(ctx, "stopped")).To(Succeed())
		Expect(live.Cancel(ctx, "again")).To(Succeed())
		Expect(errorOf(live.Finalize(ctx, final("done")))).To(MatchError(&Failure{Kind: KindCancelled, Sent: SentNo, Message: "stopped"}))
		Expect(r.log()).To(Equal(want))
		Expect(r.store.Unfinished()).To(BeEmpty())
	},
		Entry("as a draft", LivePartial, "send a", "delete 1"),
		Entry("as a stream", LiveNative, "begin a", "cancel stopped"),
	)

	It("shows nothing more once its key has a final", func() {
		first := finish(show(r.begin(LivePartial), "a"), final("done"))
		r.restart()
		again := show(r.begin(LivePartial), "b")
		Expect(again.Cancel(ctx, "")).To(MatchError(ContainSubstring("has its final")))
		Expect(finish(again, final("other"))).To(Equal(first))
		Expect(r.log()).To(inOrder("send a", "edit done"))
	})
})
