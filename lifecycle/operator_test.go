package lifecycle_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("an operator", func() {
	var r *rig
	BeforeEach(func() { r = newRig(bare) })

	Context("with parked intents", func() {
		var id string
		BeforeEach(func() {
			r.on("b", vanishes)
			r.on("x", vanishes)
			r.submit(say("alice", "a", "b"), say("bob", "x"))
			r.drain()
			r.restart()
			id = r.stored("a").ID
		})

		It("sees them oldest first", func() {
			Expect(r.Parked()).To(HaveExactElements(HaveField("IdempotencyKey", "a"), HaveField("IdempotencyKey", "x")))
		})

		It("resends at once from the unit in doubt, behind later messages", func() {
			r.submit(say("alice", "later"))
			Expect(r.Resend(id)).To(Succeed())
			r.restart()
			r.drain()
			Expect(r.posts).To(Equal([]string{"a", "later", "b"}))
			Expect(r.postedAt["b"]).To(BeZero())
			Expect(r.Parked()).To(HaveLen(1))
		})

		It("dismisses one for good", func() {
			Expect(r.Dismiss(id)).To(Succeed())
			r.restart()
			Expect(errorOf(r.send("a", "b"))).To(MatchError("cancelled: dismissed by an operator"))
			Expect(r.Resend(id)).To(MatchError(ContainSubstring("no parked intent")))
			Expect(r.Parked()).To(HaveLen(1))
		})

		It("changes nothing when the store fails", func() {
			r.store.refuse = always
			Expect(r.Resend(id)).To(MatchError(errDisk))
			Expect(r.Dismiss(id)).To(MatchError(errDisk))
			Expect(r.Parked()).To(HaveLen(2))
		})
	})

	It("cannot dismiss an open intent", func() {
		r.submit(say("alice", "a"))
		Expect(r.Dismiss(r.stored("a").ID)).To(MatchError(ContainSubstring("no parked intent")))
	})

	It("cannot resend sooner than the platform asked", func() {
		r.on("a", outcome{err: &Failure{Kind: KindTransient, RetryAfterMs: 60_000}})
		Expect(r.send("a")).Error().To(MatchError(ErrParked))
		Expect(r.Resend(r.stored("a").ID)).To(Succeed())
		r.drain()
		Expect(r.postedAt["a"]).To(BeNumerically(">=", time.Minute))
	})

	Context("who reconfigures an account", func() {
		It("revives its auth and permission failures in order, and no others", func() {
			r.on("a", refused(KindAuth))
			r.on("b", refused(KindNotFound))
			r.on("c", refused(KindPermission))
			r.submit(say("alice", "a"), say("alice", "b"), say("alice", "c"))
			r.drain()
			r.restart()
			Expect(r.Reconfigured("other")).To(Succeed())
			r.drain()
			Expect(r.posts).To(BeEmpty())
			Expect(r.Reconfigured("bot")).To(Succeed())
			r.drain()
			Expect(r.posts).To(Equal([]string{"a", "c"}))
		})

		It("revives a send that was under way with the old credentials", func() {
			r.on("a", refused(KindAuth))
			held, release := r.holdFirst("send")
			result, _ := r.sendInBackground(say("alice", "a"))
			Eventually(held).Should(BeClosed())
			Expect(r.Reconfigured("bot")).To(Succeed())
			release()
			Eventually(result).Should(Receive(Succeed()))
		})
	})
})
