package lifecycle_test

import (
	"runtime"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("order", func() {
	var r *rig
	BeforeEach(func() {
		r = newRig(bare)
		r.attach("other")
	})

	DescribeTable("holds back, across a restart too", func(setback outcome, free []string) {
		inThread, elsewhere := say("alice", "same chat, other thread"), say("alice", "other account")
		inThread.Message.Target.ThreadID, elsewhere.Message.AccountID = "t", "other"
		r.on("first", setback)
		r.submit(say("alice", "first"), say("alice", "second"), say("bob", "other chat"), inThread, elsewhere)
		for range 2 {
			r.drainUntilWait()
			Expect(r.posts).To(ConsistOf(free))
			r.restart()
			r.attach("other")
		}
		r.drain()
		Expect(r.posts).To(HaveLen(5))
		Expect(r.posts[3:]).To(Equal([]string{"first", "second"}))
	},
		Entry("only its target for a retry", refused(KindTransient), []string{"other chat", "same chat, other thread", "other account"}),
		Entry("only its target for a target's rate limit", limited(time.Hour, ScopeTarget), []string{"other chat", "same chat, other thread", "other account"}),
		Entry("the whole account for any other rate limit", limited(time.Hour, ""), []string{"other account"}),
	)

	DescribeTable("holds back nothing", func(end outcome) {
		r.on("first", end)
		r.submit(say("alice", "first"), say("alice", "second"))
		r.drain()
		Expect(r.postedAt).To(Equal(map[string]time.Duration{"second": 0}))
	},
		Entry("behind a failed intent", refused(KindAuth)),
		Entry("behind a parked one", vanishes),
	)

	It("has Send deliver the earlier messages of its target, and no others", func() {
		r.submit(say("alice", "first"), say("bob", "other chat"))
		Expect(r.send("second")).Error().NotTo(HaveOccurred())
		Expect(r.posts).To(Equal([]string{"first", "second"}))
	})

	It("leaves an account's intents alone until it is attached", func() {
		request := say("alice", "a")
		request.Message.AccountID = "other"
		r.submit(request)
		r.restart()
		r.drain()
		Expect(r.posts).To(BeEmpty())
		r.attach("other")
		r.drain()
		Expect(r.posts).To(Equal([]string{"a"}))
	})
})

// Work is measured without a timer: needless wake-ups read the clock, and scans of
// the queue allocate.
var _ = DescribeTableSubtree("10,000 intents", func(chats int) {
	const count = 10_000
	var r *rig
	BeforeEach(func() {
		r = newRig(bare)
		for i := range count {
			r.submit(say(strconv.Itoa(i%chats), strconv.Itoa(i)))
		}
	})

	drainsWithFixedWork := func() {
		GinkgoHelper()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.drain()
		runtime.ReadMemStats(&after)
		Expect(r.posted()).To(HaveLen(count))
		Expect(r.clock.reads.Load()/count).To(BeNumerically("<", 50), "clock reads for each intent")
		Expect((after.TotalAlloc-before.TotalAlloc)/count).To(BeNumerically("<", 40<<10), "bytes for each intent")
	}

	It("cost Drain a fixed amount of work each, through many rate limits", func() {
		for i := 0; i < count; i += 10 {
			r.on(strconv.Itoa(i), limited(time.Second, ""))
		}
		drainsWithFixedWork()
	})

	It("cost Run a fixed amount of work each", func() {
		background(r.Run)
		drainsWithFixedWork()
	})
},
	Entry("for as many targets", 10_000),
	Entry("for one target", 1),
)
