package lifecycle_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("the final after blocks", func() {
	var r *chatRig
	BeforeEach(func() { r = newChatRig(able(keyed)) })

	image, card := Payload{Attachments: []Attachment{{Name: "a.png"}}}, Payload{Card: &Card{Title: "Go on?"}}
	block := func(live *Live, text string) error { return errorOf(live.Block(ctx, Payload{Text: text})) }

	DescribeTable("delivers only the rest", func(blocks []string, text string, rest ...string) {
		live := r.begin(LiveBlock)
		for _, text := range blocks {
			Expect(block(live, text)).To(Succeed())
		}
		Expect(finish(live, final(text)).Parts).To(HaveLen(len(rest)))
		Expect(r.shown()).To(Equal(append(blocks, rest...)))
	},
		Entry("of a final that repeats them", []string{"One.", "Two. "}, "One.\n\nTwo. Three.", "Three."),
		Entry("which may be nothing", []string{"One.", "Two."}, " One. Two.\t\n"),
		Entry("or all of one that does not", []string{"One."}, "Not One.", "Not One."),
		Entry("and splits no word", []string{"No"}, "Nothing", "Nothing"),
		Entry("in a script without spaces", []string{"你好"}, "你好世界", "世界"),
		Entry("with its indentation", []string{"Run:"}, "Run:\n\n    make", "    make"),
	)

	It("delivers no attachment or card again, and removes the preview", func() {
		live := show(r.begin(LivePartial), "draft")
		Expect(live.Block(ctx, image, card)).Error().NotTo(HaveOccurred())
		finish(live, Message{Payloads: []Payload{{Text: "done", Attachments: image.Attachments}, card}})
		Expect(r.shown()).To(inOrder("a.png", "Go on?", "done"))
	})

	DescribeTable("makes up for one that never showed, and for no other", func(kind FailureKind) {
		live := r.begin(LiveBlock)
		r.on("send", lands, refused(kind))
		Expect(block(live, "One.")).To(Succeed())
		Expect(block(live, "Two.")).NotTo(Succeed())
		Expect(block(live, "Three.")).To(Succeed())
		finish(live, final("One. Two. Three. Four."))
		Expect(r.shown()).To(inOrder("One.", "Three.", "Two. Four."))
	},
		Entry("as it was refused", KindInvalidPayload), Entry("as it was cancelled", KindCancelled),
	)

	It("carries all from the first that could not be recorded", func() {
		live := r.begin(LiveBlock)
		Expect(live.Block(ctx)).Error().To(MatchError("the block has no payloads"))
		Expect(block(live, "One.")).To(Succeed())
		r.store.gate = refusing(always)
		Expect(block(live, "Two.")).To(MatchError(errDisk))
		r.store.gate = nil
		Expect(block(live, "Three.")).To(MatchError(errDisk))
		finish(live, final("One. Two. Three."))
		Expect(r.shown()).To(inOrder("One.", "Two. Three."))
	})

	It("is followed by no new block", func() {
		live := r.begin(LiveBlock)
		Expect(block(live, "One.")).To(Succeed())
		finish(live, final("One. Two."))
		r.restart()
		again := r.begin(LiveBlock)
		Expect(again.Block(ctx, Payload{Text: "One."})).To(HaveField("PrimaryPlatformMessageID", "1"))
		Expect(again.Block(ctx, Payload{Text: "Two."})).To(BeZero())
		Expect(r.shown()).To(inOrder("One.", "Two."))
	})

	It("knows those of an earlier life", func() {
		Expect(block(r.begin(LiveBlock), "One.")).To(Succeed())
		r.restart()
		finish(r.begin(LiveBlock), final("One. Two."))
		Expect(r.shown()).To(inOrder("One.", "Two."))
	})
})
