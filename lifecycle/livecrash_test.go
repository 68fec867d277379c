package lifecycle_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

// answerLive is a handler that previews its answer, sends the blocks, and ends with the final.
func answerLive(engine func() *Engine, mode LiveMode, text string, blocks ...string) Handler {
	return func(ctx context.Context, d *Dispatch) error {
		live, err := engine().Begin(LiveRequest{Request: d.Request(d.Answer()), Mode: mode})
		if err != nil {
			return err
		}
		var errs []error
		for _, draft := range []string{"draft", "draft 2"} {
			live.Update(draft)
			errs = append(errs, live.Flush(ctx))
		}
		for _, block := range blocks {
			errs = append(errs, errorOf(live.Block(ctx, Payload{Text: block})))
		}
		if err := errors.Join(errs...); errors.Is(err, ErrStore) {
			return err
		}
		return errorOf(live.Finalize(ctx, d.Answer(Payload{Text: text})))
	}
}

var _ = Describe("a restart while a message is being written", func() {
	var r *chatRig
	BeforeEach(func() { r = newChatRig(able(keyed)) })

	DescribeTable("removes the preview", func(mode LiveMode, removal string) {
		show(r.begin(mode), "draft")
		r.restart()
		r.drain()
		Expect(r.log()[1:]).To(inOrder(removal))
		Expect(r.store.Unfinished()).To(BeEmpty())
	},
		Entry("that is a draft", LivePartial, "delete 1"), Entry("that is a stream", LiveNative, "cancel abandoned"),
	)

	It("lets the same key begin again, with a new preview", func() {
		show(r.begin(LivePartial), "draft")
		r.restart()
		r.drain()
		finish(show(r.begin(LivePartial), "draft"), final("done"))
		Expect(r.log()).To(inOrder("send draft", "delete 1", "send draft", "edit done"))
		Expect(r.shown()).To(inOrder("done"))
	})

	It("lets a plain Send finish it", func() {
		show(r.begin(LivePartial), "draft")
		r.restart()
		Expect(r.Engine.Send(ctx, say("alice", "answer"))).Error().NotTo(HaveOccurred())
		Expect(r.log()).To(inOrder("send draft", "send answer", "delete 1"))
	})

	It("keeps the wait that the platform asked for", func() {
		r.on("edit", limited(time.Hour, ScopeTarget))
		show(r.begin(LivePartial), "a", "b")
		r.restart()
		finish(r.begin(LivePartial), final("done"))
		Expect(r.clock.elapsed()).To(BeNumerically(">", time.Hour))
	})
})

var _ = DescribeTableSubtree("a crash at any write of a live answer, and a second one after it,", func(delivery DeliveryCapabilities, mode LiveMode) {
	DescribeTable("leaves the answer once and no preview", func(text string, blocks []string, want ...string) {
		// live gives up at a write, and says whether it came that far.
		live := func(r *chatRig, write int) (crashed bool) {
			r.store.gate = refusing(func(any) bool { write--; return write < 0 })
			defer r.restart()
			_, err := r.Accept(said("room", "hi"))
			return err != nil || r.Drain(ctx) != nil
		}
		first := 0
		for crashed := true; crashed; first++ {
			for second, again := 0, true; again; second++ {
				r := newChatRig(able(delivery))
				r.handle = answerLive(func() *Engine { return r.Engine }, mode, text, blocks...)
				crashed, again = live(r, first), live(r, second)
				Expect(live(r, 1000)).To(BeFalse())
				where := fmt.Sprintf("crashes before writes %d and %d: %q", first, second, r.log())
				Expect(r.shown()).To(Equal(want), where)
				Expect(r.store.Unfinished()).To(BeEmpty(), where)
				Expect(r.store.OpenRecords()).To(BeEmpty(), where)
			}
		}
		Expect(first).To(BeNumerically(">", 10), "writes swept")
	},
		Entry("when it fits in place", "done", nil, "done"),
		Entry("when it goes afresh", long, nil, long[1:], "x"),
		Entry("when it follows a block", "One. Two.", []string{"One."}, "One.", "Two."),
	)
},
	Entry("in a draft with a key,", keyed, LivePartial),
	Entry("in a draft with a look-up,", reconciled, LivePartial),
	Entry("in a stream with a key,", keyed, LiveNative),
)
