package lifecycle_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("concurrency", func() {
	var r *rig
	BeforeEach(func() { r = newRig(bare) })

	recorded := func(count int) {
		GinkgoHelper()
		Eventually(r.store.Unfinished).Should(HaveLen(count))
	}

	// run starts Run, and returns once it has shown that it is active.
	run := func() (result <-chan error, stop func()) {
		result, stop = background(r.Run)
		r.submit(say("bob", "first"))
		recorded(0)
		return result, stop
	}

	DescribeTable("sends each message once and in order, for callers that share keys", func(runs int) {
		r = newRig(keyed)
		want := map[string][]string{}
		for i := range 100 {
			chat := fmt.Sprint(i % 4)
			want[chat] = append(want[chat], fmt.Sprint(chat, "/", i))
			r.on(fmt.Sprint(chat, "/", i), []outcome{ackLost, refused(KindTransient), limited(time.Second, "")}[i%3])
		}
		for range runs {
			background(r.Run)
		}
		var callers sync.WaitGroup
		for range 3 {
			for chat, texts := range want {
				callers.Go(func() {
					defer GinkgoRecover()
					for _, text := range texts {
						Expect(r.Engine.Send(ctx, say(chat, text))).To(HaveField("PrimaryPlatformMessageID", text))
					}
				})
			}
		}
		callers.Wait()
		for chat, texts := range want {
			Expect(slices.DeleteFunc(r.posted(), func(text string) bool { return !strings.HasPrefix(text, chat) })).To(Equal(texts))
		}
	},
		Entry("without Run", 0), Entry("with Run", 1), Entry("with two calls to Run", 2),
	)

	Describe("Run", func() {
		var (
			held    <-chan struct{}
			release func()
			result  <-chan error
		)
		JustBeforeEach(func() {
			held, release = r.holdFirst("send")
			r.store.refuse = func(i Intent) bool { return i.IdempotencyKey == "unlucky" && i.Batch != nil }
			r.submit(say("alice", "slow"))
			result, _ = background(r.Run)
			Eventually(held).Should(BeClosed())
		})

		It("serves other targets while one hangs", func() {
			Expect(r.Engine.Send(ctx, say("bob", "quick"))).Error().NotTo(HaveOccurred())
			Expect(r.posted()).To(Equal([]string{"quick"}))
		})

		It("commits what has landed while the account is paused", func() {
			r.clock.onSleep = func(ctx context.Context) { <-ctx.Done() }
			r.on("b", limited(time.Hour, ""))
			r.submit(say("bob", "b"))
			Eventually(r.stored).WithArguments("b").Should(HaveField("Setbacks", 1))
			release()
			Eventually(r.stored).WithArguments("slow").Should(HaveField("Status", StatusSent))
		})

		It("lets open sends finish when the store fails", func() {
			r.submit(say("bob", "unlucky"))
			release()
			Eventually(result).Should(Receive(MatchError(errDisk)))
			Expect(r.stored("slow").Status).To(Equal(StatusSent))
		})
	})

	It("has a waiting Send take over when Run ends", func() {
		r.on("a", refused(KindTransient))
		r.clock.onSleep = func(ctx context.Context) { <-ctx.Done() }
		ran, stop := run()
		result, _ := r.sendInBackground(say("alice", "a"))
		Eventually(r.store.Unfinished).Should(ConsistOf(HaveField("Setbacks", 1)))
		stop()
		r.clock.skip(time.Minute)
		Eventually(ran).Should(Receive(MatchError(context.Canceled)))
		r.submit(say("alice", "wakes the sleeper"))
		Eventually(result).Should(Receive(Succeed()))
	})

	Describe("a context that ends", func() {
		It("before the send is made leaves the intent open", func() {
			ended, stop := context.WithCancel(ctx)
			defer stop()
			r.store.refuse = func(i Intent) bool {
				if i.Status == StatusSending {
					stop()
				}
				return false
			}
			r.before = func(ctx context.Context, _ string) error { return ctx.Err() }
			Expect(r.Engine.Send(ended, say("alice", "a"))).Error().To(MatchError(context.Canceled))
			r.drain()
			Expect(r.posts).To(Equal([]string{"a"}))
		})

		It("does not cancel an intent whose adapter gave up in time", func() {
			ended, stop := context.WithCancel(ctx)
			defer stop()
			r.on("a", refused(KindCancelled))
			r.before = func(_ context.Context, method string) error {
				if method == "send" {
					stop()
				}
				return nil
			}
			Expect(r.Engine.Send(ended, say("alice", "a"))).Error().To(MatchError(context.Canceled))
			r.drain()
			Expect(r.posts).To(Equal([]string{"a"}))
		})

		It("during the send leaves its outcome unknown, and says so", func() {
			held, _ := r.holdFirst("send")
			result, stop := r.sendInBackground(say("alice", "a"))
			Eventually(held).Should(BeClosed())
			stop()
			Eventually(result).Should(Receive(And(MatchError(context.Canceled), MatchError(ErrParked))))
		})

		It("cuts no send short while Run is active", func() {
			run()
			held, release := r.holdFirst("send")
			result, stop := r.sendInBackground(say("alice", "a"))
			Eventually(held).Should(BeClosed())
			stop()
			Eventually(result).Should(Receive(MatchError(context.Canceled)))
			release()
			Eventually(r.stored).WithArguments("a").Should(HaveField("Status", StatusSent))
		})

		It("spares the callers before and after it", func() {
			held, release := r.holdFirst("send")
			first, _ := r.sendInBackground(say("alice", "a"))
			Eventually(held).Should(BeClosed())
			second, stop := r.sendInBackground(say("alice", "b"))
			recorded(2)
			third, _ := r.sendInBackground(say("alice", "c"))
			stop()
			Eventually(second).Should(Receive(MatchError(context.Canceled)))
			release()
			Eventually(first).Should(Receive(Succeed()))
			Eventually(third).Should(Receive(Succeed()))
			Expect(r.posts).To(Equal([]string{"a", "b", "c"}))
		})
	})
})
