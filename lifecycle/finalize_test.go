package lifecycle_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

// long takes two messages.
var long = strings.Repeat("x", 41)

var _ = Describe("the final of a live message", func() {
	var r *chatRig
	BeforeEach(func() { r = newChatRig(able(keyed)) })

	DescribeTableSubtree("after a", func(mode LiveMode, update, inPlace, removal string) {
		DescribeTable("is sent afresh, and then the preview removed, when", func(cause func(*Live, *Message)) {
			live, message := show(r.begin(mode), "draft"), final("done")
			cause(live, &message)
			receipt := finish(live, message)
			Expect(r.shown()).To(ContainElement("done"))
			Expect(r.posts[0].Deleted).To(BeTrue(), "the preview is removed")
			Expect(receipt.PrimaryPlatformMessageID).To(Equal("2"))
			Expect(receipt.Parts).To(HaveLen(len(r.visible())))
			Expect(r.log()[len(r.log())-1]).To(Equal(removal))
			Expect(r.store.Unfinished()).To(BeEmpty())
		},
			Entry("it has media", func(_ *Live, m *Message) { m.Payloads[0].Attachments = []Attachment{{Name: "a.png"}} }),
			Entry("it has a card", func(_ *Live, m *Message) { m.Payloads[0].Card = &Card{Title: "Go on?"} }),
			Entry("it has two payloads", func(_ *Live, m *Message) { m.Payloads = append(m.Payloads, Payload{Text: "more"}) }),
			Entry("it is too long", func(_ *Live, m *Message) { m.Payloads[0].Text = long[1:] + "done" }),
			Entry("it is an error", func(_ *Live, m *Message) { m.Relation = &Relation{Kind: RelationSystem, Reason: "error"} }),
			Entry("it is a failure notice", func(_ *Live, m *Message) { m.Origin = GatewayFailure("missing_api_key") }),
			Entry("it replies to another message", func(_ *Live, m *Message) { m.Relation = &Relation{Kind: RelationReply, ReplyToID: "9"} }),
			Entry("it quotes", func(_ *Live, m *Message) { m.Relation = &Relation{Kind: RelationReply, Quote: "why"} }),
			Entry("it is for another thread, with an update waiting", func(l *Live, m *Message) {
				l.Update("waiting")
				m.Relation = &Relation{Kind: RelationReply, ThreadID: "t"}
			}),
			Entry("it is silent", func(_ *Live, m *Message) { m.Silent = true }),
			Entry("the preview is stale", func(*Live, *Message) { r.clock.skip(61 * time.Second) }),
			Entry("someone has deleted the preview", func(*Live, *Message) { r.posts[0].Deleted = true }),
			Entry("an update may still land", func(l *Live, _ *Message) { r.on(update, vanishes); show(l, "more") }),
			Entry("an update finds the preview timed out", func(l *Live, _ *Message) { r.on(update, refused(KindNotFound)); show(l, "more", "again") }),
			Entry("the platform refuses it in place", func(*Live, *Message) { r.on(inPlace, refused(KindInvalidPayload)) }),
			Entry("every try in place is unanswered", func(*Live, *Message) { r.on(inPlace, times(8, vanishes)...) }),
		)

		DescribeTable("is tried in place again after", func(first outcome) {
			r.on(inPlace, first)
			Expect(finish(show(r.begin(mode), "draft"), final("done")).PlatformMessageIDs).To(inOrder("1"))
			Expect(r.calls[1:]).To(HaveExactElements(r.calls[1], r.calls[1]))
			Expect(r.shown()).To(inOrder("done"))
		},
			Entry("a refusal that passes", refused(KindTransient)), Entry("a lost answer", ackLost),
		)
	},
		Entry("draft", LivePartial, "edit", "edit", "delete 1"),
		Entry("stream", LiveNative, "update", "finalize", "cancel replaced"),
	)

	It("counts an edit that changes nothing as done", func() {
		r.on("edit", refused(KindConflict))
		Expect(finish(show(r.begin(LivePartial), "done"), final("done")).PlatformMessageIDs).To(inOrder("1"))
	})

	It("fails over a deleted draft, unless the adapter declares a fresh send safe", func() {
		r.can.Live.FreshOnNotFound = false
		r.restart()
		live := show(r.begin(LivePartial), "draft")
		r.posts[0].Deleted = true
		Expect(errorOf(live.Finalize(ctx, final("done")))).To(HaveField("Kind", KindNotFound))
		Expect(r.shown()).To(BeEmpty())
	})

	It("is not appended to a stream a second time without a key", func() {
		r = newChatRig(able(bare))
		r.on("finalize", ackLost)
		finish(show(r.begin(LiveNative), "draft"), final("done"))
		Expect(r.log()).To(inOrder("begin draft", "finalize done", "send done", "cancel replaced"))
	})

	It("leaves the preview while it is parked, and takes it away when dismissed", func() {
		live := show(r.begin(LivePartial), "draft")
		r.on("send", times(8, vanishes)...)
		Expect(errorOf(live.Finalize(ctx, final(long)))).To(MatchError(ErrParked))
		Expect(r.shown()).To(inOrder("draft"))
		r.on("delete", vanishes)
		Expect(r.Dismiss(r.Parked()[0].ID)).To(Succeed())
		Expect(errorOf(live.Finalize(ctx, final(long)))).To(MatchError(&Failure{Kind: KindCancelled, Sent: SentMaybe}))
		Expect(r.shown()).To(BeEmpty())
	})

	DescribeTable("counts as sent when the preview's removal", func(tries int, left bool, outcomes []outcome) {
		r.on("delete", outcomes...)
		finish(show(r.begin(LivePartial), "draft"), final(long))
		Expect(r.log()[3:]).To(Equal(times(tries, "delete 1")))
		Expect(r.posts[0].Deleted).To(Equal(!left))
		Expect(r.store.Unfinished()).To(BeEmpty())
	},
		Entry("takes several tries", 3, false, []outcome{vanishes, limited(time.Minute, "")}),
		Entry("is forbidden", 1, true, times(1, refused(KindPermission))),
		Entry("is never answered", 8, true, times(9, vanishes)),
	)

	DescribeTable("follows a stream that the target refuses", func(drafts bool, want ...string) {
		r.can.Live.Edit = drafts
		r.restart()
		r.on("begin", refused(KindInvalidPayload))
		finish(show(r.begin(LiveNative), "a", "b"), final("done"))
		Expect(r.log()).To(Equal(want))
	},
		Entry("by way of a draft", true, "begin a", "send a", "edit b", "edit done"),
		Entry("alone, where there are no drafts", false, "begin a", "send done"),
	)

	DescribeTable("follows a first write whose answer was lost", func(delivery DeliveryCapabilities, mode LiveMode, want ...string) {
		r = newChatRig(able(delivery))
		r.on("send", map[LiveMode][]outcome{LivePartial: {ackLost}}[mode]...)
		r.on("begin", ackLost)
		finish(show(r.begin(mode), "draft"), final("done"))
		Expect(r.shown()).To(Equal(want))
		Expect(r.stored("answer").Live.Lost).To(Equal(len(want) > 1))
	},
		Entry("in place, with a key", keyed, LivePartial, "done"),
		Entry("in place, with a look-up", reconciled, LivePartial, "done"),
		Entry("in its stream, with a key", keyed, LiveNative, "done"),
		Entry("below a stream that no look-up can find", reconciled, LiveNative, "draft…", "done"),
		Entry("below a draft that is never replayed", replayed, LivePartial, "draft", "done"),
	)
})
