package lifecycle_test

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("hooks", func() {
	var r *rig
	both := []string{"afterSendSuccess a", "afterCommit a"}
	BeforeEach(func() { r = newRig(DeliveryCapabilities{Hooks: true}) })

	It("run on either side of the commit", func() {
		statusIn := map[string]Status{}
		r.before = func(_ context.Context, method string) error {
			statusIn[method] = r.stored("a").Status
			return nil
		}
		Expect(r.send("a", "b")).Error().NotTo(HaveOccurred())
		Expect(r.hooks).To(Equal(both))
		Expect(statusIn).To(And(HaveKeyWithValue("afterSendSuccess", StatusCommitting), HaveKeyWithValue("afterCommit", StatusSent)))
	})

	It("do not run unless declared", func() {
		r = newRig(bare)
		Expect(r.send("a")).Error().NotTo(HaveOccurred())
		Expect(r.hooks).To(BeEmpty())
	})

	It("repeat after a crash before the commit", func() {
		r.crashBefore(StatusSent, "a")
		r.drain()
		Expect(r.hooks).To(Equal([]string{"afterSendSuccess a", "afterSendSuccess a", "afterCommit a"}))
		Expect(r.posts).To(HaveLen(1))
	})

	DescribeTableSubtree("in", func(method string) {
		It("report a failure, which does not undo the send", func() {
			full := errors.New("the cache is full")
			r.failing(method, full)
			Expect(r.send("a")).Error().NotTo(HaveOccurred())
			Expect(r.hookErrors).To(Equal([]error{full}))
		})

		It("are not skipped when the adapter's process ends", func() {
			r.failing(method, ErrAdapterGone, ErrAdapterGone)
			Expect(r.send("a")).Error().NotTo(HaveOccurred())
			Expect(r.hooks).To(Equal(both))
			Expect(r.hookErrors).To(BeEmpty())
		})

		It("are not skipped by a shutdown", func() {
			held, _ := r.holdFirst(method)
			result, stop := r.sendInBackground(say("alice", "a"))
			Eventually(held).Should(BeClosed())
			stop()
			Eventually(result).Should(Receive(MatchError(context.Canceled)))
			r.restart()
			r.drain()
			Expect(r.hooks).To(Equal(both))
		})
	},
		Entry("afterSendSuccess", "afterSendSuccess"),
		Entry("afterCommit", "afterCommit"),
	)
})
