package lifecycle_test

import (
	"errors"
	"math"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("the failure table", func() {
	var r *rig
	BeforeEach(func() { r = newRig(bare) })

	It("doubles the wait from one second to five minutes, and never gives up on a transient failure", func() {
		r.on("a", times(70, refused(KindTransient))...)
		Expect(r.send("a")).Error().NotTo(HaveOccurred())
		Expect(r.postedAt["a"]).To(BeNumerically("~", 511*time.Second+61*5*time.Minute, time.Second/2))
	})

	It("waits out a long retryAfterMs across a restart", func() {
		r.on("a", limited(72*time.Hour, ""))
		r.submit(say("alice", "a"))
		r.drainUntilWait()
		r.restart()
		r.drain()
		Expect(r.postedAt["a"]).To(BeNumerically("~", 72*time.Hour+time.Second, time.Second))
	})

	It("does not wrap the longest retryAfterMs round to the past", func() {
		r.on("a", outcome{err: &Failure{Kind: KindRateLimit, Sent: SentNo, RetryAfterMs: math.MaxInt64}})
		r.submit(say("alice", "a"))
		r.drainUntilWait()
		Expect(r.sends).To(HaveLen(1))
	})

	DescribeTable("does not retry", func(kind FailureKind, status Status) {
		r.on("a", refused(kind))
		Expect(r.send("a")).Error().To(MatchError(string(kind)))
		r.restart()
		r.drain()
		Expect(r.sends).To(HaveLen(1))
		Expect(r.stored("a").Status).To(Equal(status))
	},
		EntryDescription("%s, and ends as %s"),
		Entry(nil, KindInvalidPayload, StatusFailed),
		Entry(nil, KindAuth, StatusFailed),
		Entry(nil, KindPermission, StatusFailed),
		Entry(nil, KindNotFound, StatusFailed),
		Entry(nil, KindCancelled, StatusCancelled),
	)

	It("fails after eight refusals of an unknown kind", func() {
		r.on("a", times(20, refused(KindUnknown))...)
		Expect(r.send("a")).Error().To(MatchError("unknown"))
		Expect(r.sends).To(HaveLen(8))
	})

	DescribeTable("takes the outcome as unknown", func(err error) {
		r.on("a", outcome{err: err})
		Expect(r.send("a")).Error().To(MatchError(ErrParked))
		Expect(r.stored("a").Status).To(Equal(StatusUnknown))
	},
		Entry("after a rate limit that may have sent", &Failure{Kind: KindRateLimit, Sent: SentMaybe}),
		Entry("after a permanent failure that does not say", &Failure{Kind: KindInvalidPayload}),
		Entry("after an error that is no Failure", errors.New("broken pipe")),
	)

	Describe("a conflict", func() {
		It("counts as sent when it names the message", func() {
			r.on("a", refused(KindConflict, part("already there")))
			Expect(r.send("a")).To(HaveField("PrimaryPlatformMessageID", "already there"))
		})

		DescribeTable("is settled", func(delivery DeliveryCapabilities, sends int) {
			r = newRig(delivery)
			r.on("a", outcome{lands: true, err: refused(KindConflict).err})
			Expect(r.send("a")).To(HaveField("PrimaryPlatformMessageID", "a"))
			Expect(r.posts).To(HaveLen(1))
			Expect(r.sends).To(HaveLen(sends))
		},
			Entry("by the key", keyed, 2),
			Entry("by a look-up", reconciled, 1),
			Entry("by a look-up sooner than by the key", DeliveryCapabilities{IdempotencyKey: true, Reconcile: true}, 1),
		)

		It("is never replayed blindly", func() {
			r = newRig(replayed)
			r.on("a", refused(KindConflict))
			Expect(r.send("a")).Error().To(MatchError(ErrParked))
		})
	})

	Describe("a fallback", func() {
		BeforeEach(func() { r = newRig(DeliveryCapabilities{Fallback: true}) })

		It("goes on from the refused unit, under a new key", func() {
			r.on("b", refused(KindInvalidPayload))
			Expect(r.send("a", "b", "c")).To(HaveField("PlatformMessageIDs", []string{"a", "plain b", "plain c"}))
			Expect(r.sends[2].IdempotencyKey).NotTo(Equal(r.sends[1].IdempotencyKey))
		})

		It("is tried once", func() {
			r.on("a", refused(KindInvalidPayload))
			r.on("plain b", refused(KindInvalidPayload))
			Expect(errorOf(r.send("a", "b"))).To(MatchError("invalid_payload"))
			Expect(r.sends).To(HaveLen(3))
		})

		It("follows a refused rendering too", func() {
			r.failing("render", &Failure{Kind: KindInvalidPayload})
			Expect(r.send("a")).To(HaveField("PrimaryPlatformMessageID", "plain a"))
		})

		It("fails when it has no unit in the place of the refused one", func() {
			r.on("b", refused(KindInvalidPayload))
			r.layout = func(batch *Batch) { batch.Units = batch.Units[:2-len(r.posts)] }
			Expect(errorOf(r.send("a", "b"))).To(MatchError(ContainSubstring("no unit left")))
		})
	})

	Describe("best_effort_parts", func() {
		BeforeEach(func() {
			r.layout = func(batch *Batch) {
				batch.Atomicity = BestEffortParts
				for i, unit := range batch.Units {
					batch.Units[i].Required = textOf(unit) == "required"
				}
			}
		})

		It("passes over optional units that are refused", func() {
			r.on("a", refused(KindInvalidPayload))
			r.on("c", refused(KindNotFound))
			Expect(r.send("a", "b", "c")).To(HaveField("PlatformMessageIDs", []string{"b"}))
		})

		DescribeTable("fails", func(text string, kind FailureKind) {
			r.on(text, refused(kind))
			Expect(r.send(text, "b")).Error().To(MatchError(string(kind)))
			Expect(r.posts).To(BeEmpty())
		},
			Entry("at a required unit", "required", KindInvalidPayload),
			Entry("for want of credentials", "a", KindAuth),
		)

		It("does not call a message sent of which nothing landed", func() {
			r.on("a", refused(KindNotFound))
			r.on("b", refused(KindNotFound))
			Expect(errorOf(r.send("a", "b"))).To(MatchError("not_found"))
		})
	})

	DescribeTable("renders again, since that cannot have sent anything", func(errs []error) {
		r.failing("render", errs...)
		Expect(r.send("a")).To(HaveField("PrimaryPlatformMessageID", "a"))
	},
		Entry("after an unexplained error", []error{errors.New("oops")}),
		Entry("for as long as the adapter is gone", times(20, ErrAdapterGone)),
	)
})
