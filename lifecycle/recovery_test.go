package lifecycle_test

import (
	"errors"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("an unknown send", func() {
	DescribeTableSubtree("with", func(delivery DeliveryCapabilities, ifLanded, ifNot int, end Status) {
		var r *rig
		BeforeEach(func() { r = newRig(delivery) })
		settles := func(posts int) {
			GinkgoHelper()
			r.submit(say("alice", "a"))
			r.drain()
			Expect(r.posts).To(HaveLen(posts))
			Expect(r.stored("a").Status).To(Equal(end))
		}

		It("keeps its guarantee after a crash", func() {
			r.crashBefore(StatusCommitting, "a")
			settles(ifLanded)
		})

		It("keeps its guarantee when the answer is lost", func() {
			r.on("a", ackLost)
			settles(ifLanded)
		})

		It("keeps its guarantee when the request is lost", func() {
			r.on("a", vanishes)
			settles(ifNot)
		})
	},
		Entry("a key", keyed, 1, 1, StatusSent),
		Entry("a look-up", reconciled, 1, 1, StatusSent),
		Entry("replayUnknown", replayed, 2, 1, StatusSent),
		Entry("no help", bare, 1, 0, StatusUnknown),
	)

	DescribeTable("is parked after eight attempts, with no last wait", func(delivery DeliveryCapabilities) {
		r := newRig(delivery)
		r.on("a", times(20, vanishes)...)
		Expect(r.send("a")).Error().To(MatchError(ErrParked))
		Expect(r.sends).To(HaveLen(8))
		Expect(r.clock.elapsed()).To(BeNumerically("~", 127*time.Second, time.Second))
	},
		Entry("under a key", keyed), Entry("between look-ups", reconciled), Entry("under replayUnknown", replayed),
	)

	It("is parked when its replay is refused, since the first attempt may have landed", func() {
		r := newRig(keyed)
		r.on("a", ackLost, refused(KindPermission))
		Expect(r.send("a")).Error().To(MatchError(ErrParked))
		Expect(r.posts).To(Equal([]string{"a"}))
	})

	It("falls back when its replay is invalid, since the first attempt had the same content", func() {
		r := newRig(DeliveryCapabilities{IdempotencyKey: true, Fallback: true})
		r.on("a", vanishes, refused(KindInvalidPayload))
		Expect(r.send("a")).To(HaveField("PlatformMessageIDs", []string{"plain a"}))
	})

	Describe("under a key that lasts a minute", func() {
		var r *rig
		BeforeEach(func() { r = newRig(DeliveryCapabilities{IdempotencyKey: true, IdempotencyWindowMs: 60_000}) })

		DescribeTable("after a downtime", func(downtime time.Duration, reconcile bool, sends int, end Status) {
			r.delivery.Reconcile = reconcile
			r.crashBefore(StatusCommitting, "a")
			r.clock.skip(downtime)
			r.drain()
			Expect(r.sends).To(HaveLen(sends))
			Expect(r.stored("a").Status).To(Equal(end))
		},
			Entry("is sent again inside the window", 59*time.Second, false, 2, StatusSent),
			Entry("is parked past it", time.Minute, false, 1, StatusUnknown),
			Entry("is looked up past it, where that is declared", time.Minute, true, 1, StatusSent),
		)

		It("is parked when the window passes during a rate limit", func() {
			r.on("a", ackLost, limited(time.Hour, ""))
			Expect(r.send("a")).Error().To(MatchError(ErrParked))
			Expect(r.sends).To(HaveLen(2))
		})

		It("does not count the window from an attempt that sent nothing", func() {
			r.on("a", limited(time.Hour, ""), ackLost)
			Expect(r.send("a")).To(HaveField("PrimaryPlatformMessageID", "a"))
		})
	})

	Describe("that is looked up", func() {
		var r *rig
		BeforeEach(func() {
			r = newRig(reconciled)
			r.on("a", ackLost)
		})

		It("is described as it was sent, since its first attempt", func() {
			start := MillisOf(r.clock.Now())
			r.on("a", refused(KindTransient), ackLost)
			Expect(r.send("a")).Error().NotTo(HaveOccurred())
			Expect(r.lookUps).To(Equal([]ReconcileRequest{{SendRequest: r.sends[1], Since: start}}))
		})

		It("sends the rest after a partial finding", func() {
			r.on("a", vanishes)
			r.findings = []Finding{{Status: FoundPartial, Parts: []Part{part("x")}}}
			Expect(r.send("a")).To(HaveField("PlatformMessageIDs", []string{"x", "a"}))
			Expect(r.sends[1].Landed).To(Equal([]Part{part("x")}))
		})

		It("counts a part once when the look-up finds the id that the send was not given", func() {
			upload := Part{Kind: UnitMedia}
			r.on("a", outcome{err: &Failure{Kind: KindTransient, Sent: SentMaybe, Parts: []Part{upload}}})
			upload.PlatformMessageID = "x"
			r.findings = []Finding{{Status: FoundPartial, Parts: []Part{upload}}}
			Expect(r.send("a")).To(HaveField("PlatformMessageIDs", []string{"x", "a"}))
			Expect(r.sends[1].Landed).To(Equal([]Part{upload}))
		})

		It("repeats only the look-up while unresolved, seven times in all across a restart", func() {
			r.findings = times(20, Finding{Status: Unresolved})
			r.submit(say("alice", "a"))
			r.drainUntilWait()
			r.clock.skip(time.Minute)
			r.drainUntilWait()
			r.restart()
			r.drain()
			Expect(r.Parked()).To(HaveLen(1))
			Expect(r.sends).To(HaveLen(1))
			Expect(r.lookUps).To(HaveLen(7))
		})

		It("counts a look-up that fails", func() {
			r.failing("reconcile", times(7, errors.New("oops"))...)
			Expect(r.send("a")).Error().To(MatchError(ErrParked))
		})

		It("counts neither a rate limit nor an adapter that is gone", func() {
			r.failing("reconcile", slices.Repeat([]error{limited(0, "").err, ErrAdapterGone}, 10)...)
			Expect(r.send("a")).To(HaveField("PrimaryPlatformMessageID", "a"))
		})
	})
})
