package lifecycle_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("durability", func() {
	var r *rig
	BeforeEach(func() { r = newRig(bare) })

	send := func(durability Durability, texts ...string) (Receipt, error) {
		request := say("alice", texts...)
		request.Durability = durability
		return r.Engine.Send(ctx, request)
	}

	DescribeTableSubtree("with a store that", func(spoil func()) {
		BeforeEach(spoil)

		It("sends nothing when required", func() {
			Expect(send(Required, "a")).Error().To(MatchError(errDisk))
			r.drain()
			Expect(r.sends).To(BeEmpty())
		})

		It("sends under best_effort", func() {
			Expect(send(BestEffort, "a")).To(HaveField("PrimaryPlatformMessageID", "a"))
		})

		It("sends when disabled", func() {
			Expect(send(Disabled, "a")).To(HaveField("PrimaryPlatformMessageID", "a"))
		})
	},
		Entry("cannot write", func() { r.store.refuse = always }),
		Entry("cannot read", func() { r.store.getError = errDisk }),
	)

	It("stores under best_effort when it can", func() {
		Expect(send(BestEffort, "a")).Error().NotTo(HaveOccurred())
		Expect(r.stored("a").Status).To(Equal(StatusSent))
	})

	It("stores nothing and forgets the key when disabled, yet retries", func() {
		r.store.refuse = func(Intent) bool { Fail("the store was written to"); return true }
		r.on("a", refused(KindTransient))
		Expect(send(Disabled, "a")).Error().NotTo(HaveOccurred())
		Expect(send(Disabled, "a")).Error().NotTo(HaveOccurred())
		Expect(r.posts).To(Equal([]string{"a", "a"}))
	})

	DescribeTableSubtree("when the store fails midway", func(durability Durability) {
		It("starts no send that it cannot mark", func() {
			r.store.refuse = func(i Intent) bool { return i.Status == StatusSending && i.Unit == 1 }
			Expect(errorOf(send(durability, "a", "b"))).To(MatchError(errDisk))
			Expect(r.posts).To(Equal([]string{"a"}))
			r.restart()
			r.drain()
			Expect(r.posts).To(Equal([]string{"a", "b"}))
		})

		It("returns the receipt that it could not store, and stores it later", func() {
			r.store.refuse = func(i Intent) bool { return i.Receipt != nil }
			receipt, err := send(durability, "a")
			Expect(err).To(MatchError(errDisk))
			Expect(receipt.PlatformMessageIDs).To(Equal([]string{"a"}))
			Expect(r.Drain(ctx)).To(MatchError(errDisk))

			r.store.refuse = nil
			r.drain()
			Expect(r.stored("a")).To(And(HaveField("Status", StatusSent), HaveField("Receipt", &receipt)))
			Expect(r.sends).To(HaveLen(1))
		})
	},
		Entry("under required", Required),
		Entry("under best_effort", BestEffort),
	)
})
