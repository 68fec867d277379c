package lifecycle_test

import (
	"context"
	"errors"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("dispatching", func() {
	var r *chatRig
	BeforeEach(func() { r = newChatRig(able(keyed)) })

	It("answers in the event's chat and thread", func() {
		r.accept(said("room", "hi", func(e *Event) { e.Message.Target.ThreadID = "t" }))
		r.drain()
		Expect(r.calls[0].message).To(And(
			HaveField("Target", Target{Kind: TargetGroup, ID: "room", ThreadID: "t"}),
			HaveField("Relation", &Relation{Kind: RelationReply, InboundMessageID: "hi", ThreadID: "t"})))
	})

	It("takes one event of a chat at a time, and other chats side by side", func() {
		release := make(chan struct{})
		r.handle = func(ctx context.Context, d *Dispatch) error {
			if d.Text() == "slow" {
				<-release
			}
			return answer(ctx, d)
		}
		background(r.Run)
		r.accept(said("a", "slow"))
		r.accept(said("a", "next"))
		r.accept(said("b", "elsewhere"))
		Eventually(r.shown).Should(Equal([]string{"re elsewhere"}))
		close(release)
		Eventually(r.shown).Should(Equal([]string{"re elsewhere", "re slow", "re next"}))
	})

	It("dispatches again, in order, after a crash, and sends only the answers that are missing", func() {
		r = newChatRig(able(bare))
		r.handle = func(ctx context.Context, d *Dispatch) error { return errors.Join(answer(ctx, d), answer(ctx, d)) }
		r.accept(said("room", "b"))
		r.accept(said("room", "a"))
		r.store.gate = refusing(func(i Intent) bool { return i.Attempt == 0 && i.Unit == 0 && len(r.shown()) == 1 })
		Expect(r.Drain(ctx)).To(MatchError(errDisk))
		Expect(r.shown()).To(Equal([]string{"re b"}))
		r.restart()
		r.drain()
		Expect(r.heard()).To(Equal([]string{"b", "b", "a"}))
		Expect(r.shown()).To(Equal([]string{"re b", "re b", "re a", "re a"}))
	})

	It("keeps an event open when its handler hides a store error", func() {
		r.handle = func(ctx context.Context, d *Dispatch) error { _ = answer(ctx, d); return nil }
		r.accept(said("room", "hi"))
		r.store.gate = refusing(always)
		Expect(r.Drain(ctx)).To(MatchError(ErrStore))
		r.store.gate = nil
		r.drain()
		Expect(r.shown()).To(Equal([]string{"re hi"}))
	})

	It("sends an answer whose intent was written although the store said not", func() {
		r.accept(said("room", "hi"))
		r.store.gate = func(any) outcome { return outcome{lands: true, err: errDisk} }
		Expect(r.Drain(ctx)).To(MatchError(ErrStore))
		r.store.gate = nil
		r.drain()
		Expect(r.shown()).To(Equal([]string{"re hi"}))
	})

	It("reports a handler's own error, and goes on to the next event", func() {
		var reported []string
		r.config.OnHandlerError = func(e Event, err error) { reported = append(reported, e.Text()+": "+err.Error()) }
		r.restart()
		r.handle = func(context.Context, *Dispatch) error { return errors.New("no model") }
		r.accept(said("room", "a"))
		r.accept(said("room", "b"))
		r.drain()
		Expect(reported).To(Equal([]string{"a: no model", "b: no model"}))
		Expect(r.store.OpenRecords()).To(BeEmpty())
	})

	It("keeps an event whose handler was cut short by a shutdown", func() {
		r.handle = func(ctx context.Context, _ *Dispatch) error { <-ctx.Done(); return nil }
		r.accept(said("room", "hi"))
		ran, stop := background(r.Run)
		Eventually(r.heard).Should(HaveLen(1))
		stop()
		Eventually(ran).Should(Receive(MatchError(context.Canceled)))
		Expect(r.store.OpenRecords()).To(HaveLen(1))
	})

	DescribeTable("has Run return a store's error while a handler waits for its answer", func(within func(context.Context) context.Context) {
		r.handle = func(ctx context.Context, d *Dispatch) error { return answer(within(ctx), d) }
		r.accept(said("room", "hi"))
		r.store.gate = refusing(func(i Intent) bool { return i.Status == StatusSending })
		ran, _ := background(r.Run)
		Eventually(ran).Should(Receive(MatchError(errDisk)))
		r.store.gate = nil
		r.drain()
		Expect(r.shown()).To(Equal([]string{"re hi"}))
	},
		Entry("under its own context", func(ctx context.Context) context.Context { return ctx }),
		Entry("under one that never ends", context.WithoutCancel),
	)

	It("holds an answer while its account reconnects", func() {
		r.handle = func(ctx context.Context, d *Dispatch) error {
			r.Attach("bot", nil, r.can)
			return answer(ctx, d)
		}
		r.accept(said("room", "hi"))
		drained, _ := background(r.Drain)
		Eventually(r.store.Unfinished).Should(HaveLen(1))
		r.Attach("bot", r.chat, r.can)
		Eventually(drained).Should(Receive(Succeed()))
		Expect(r.shown()).To(Equal([]string{"re hi"}))
	})
})

var _ = Describe("a watermark", func() {
	var (
		mark    *Watermark[int]
		reached []int
	)
	hold := func(position int) func() { return mark.Hold(position, func(p int) { reached = append(reached, p) }) }
	BeforeEach(func() { mark, reached = &Watermark[int]{}, nil })

	It("passes no event that is not safe, and then all that are in one step", func() {
		first, second, third, fourth := hold(1), hold(2), hold(3), hold(4)
		second()
		fourth()
		Expect(reached).To(BeEmpty())
		first()
		first()
		Expect(reached).To(Equal([]int{2}))
		third()
		Expect(reached).To(Equal([]int{2, 4}))
	})

	It("only moves forward when events finish side by side", func() {
		var finishing sync.WaitGroup
		for position := range 200 {
			finishing.Go(hold(position))
		}
		finishing.Wait()
		for i := 1; i < len(reached); i++ {
			Expect(reached[i]).To(BeNumerically(">", reached[i-1]))
		}
		Expect(reached[len(reached)-1]).To(Equal(199))
	})
})
