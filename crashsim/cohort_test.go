package crashsim_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
)

func countKills(histories []*crashsim.History) int {
	kills := map[int64]bool{}
	for _, h := range histories {
		kills[h.Kills[0]] = true
	}
	return len(kills)
}

// starved is always in line for a core, and never gets one.
type (
	starved         struct{ crashsim.Subject }
	starvedInstance struct{ crashsim.Instance }
)

func (s starved) Start(ctx context.Context, watch crashsim.Watch) (crashsim.Instance, error) {
	instance, err := s.Subject.Start(ctx, watch)
	return starvedInstance{instance}, err
}

func (starvedInstance) Usage() crashsim.Usage { return crashsim.Usage{Computing: true} }

var _ = Describe("cohorts", func() {
	It("end many cases with one kill", func() {
		// No send goes out until all have been submitted, so the cohort does not depend on timing.
		submitted := make(chan struct{})
		runner := start(qatest.Channel{Delivery: withKeys, Start: qatest.Wrapping(
			func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
				<-submitted
				return send(ctx, r)
			})}, 0)
		histories := make(chan *crashsim.History, 100)
		for range cap(histories) {
			runner.Submit(hello(afterPost), func(h *crashsim.History) { histories <- h })
		}
		close(submitted)
		Expect(runner.Wait()).To(Succeed())
		var all []*crashsim.History
		for range cap(histories) {
			all = append(all, <-histories)
		}
		Expect(all).To(HaveEach(And(beDeliveredOnce(), HaveField("Kills", HaveLen(1)))))
		Expect(countKills(all)).To(BeNumerically("<", 50))
	})

	It("give a plan that asks for it an instance of its own, in each life", func() {
		var shared atomic.Bool
		channel := qatest.Channel{Delivery: withKeys, Start: func() qatest.Open {
			var opens atomic.Int32
			return func(_ *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				if opens.Add(1) > 1 {
					shared.Store(true)
				}
				return send, nil, nil
			}
		}}
		plan := hello(afterPost)
		plan.Alone = true
		histories := runAll(start(channel, 0), times(10, plan)...)
		Expect(histories).To(HaveEach(And(beDeliveredOnce(), HaveField("Alone", true))))
		Expect(countKills(histories)).To(Equal(10))
		Expect(shared.Load()).To(BeFalse())
	})

	It("never open more accounts at once than the adapter allows", func() {
		channel := qatest.Channel{Delivery: withKeys, MaxAccounts: 2, Start: func() qatest.Open {
			var open atomic.Int32
			return func(_ *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				if open.Add(1) > 2 {
					return nil, nil, errors.New("too many accounts")
				}
				return send, func() { open.Add(-1) }, nil
			}
		}}
		plans := append(times(20, hello(afterPost)), times(20, hello(crashsim.Crash{At: firstSend}))...)
		Expect(runAll(start(channel, 0), append(plans, times(20, hello())...)...)).To(HaveEach(beDeliveredOnce()))
	})

	It("wait out a send that is slow because its process gets little of a core", func() {
		const patience = time.Second
		channel := qatest.Channel{Start: qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
			time.Sleep(patience * 3 / 2)
			return send(ctx, r)
		})}
		runner, err := crashsim.Start(context.Background(), starved{channel.Subject()}, crashsim.Options{Dialect: onQA, Patience: patience})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(runner.Close)
		Expect(runAll(runner, hello())).To(HaveEach(beDeliveredOnce()))
	})

	It("take more cases while some sit out a wait that the adapter keeps", func() {
		const crowd = 40
		var crowded atomic.Bool
		channel := qatest.Channel{Start: func() qatest.Open {
			var waiting atomic.Int32
			return func(_ *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				var limited error
				return func(ctx context.Context, r lifecycle.SendRequest) (sent parts, err error) {
					if limited != nil && !crowded.Load() {
						return nil, limited
					}
					if sent, limited = send(ctx, r); limited != nil && waiting.Add(1) >= crowd {
						crowded.Store(true)
					}
					return sent, limited
				}, func() { waiting.Add(-1) }, nil
			}
		}}
		plans := times(2*runtime.GOMAXPROCS(0)*crowd, meeting(fake.Fault{Kind: fake.Throttle, Wait: time.Second}, firstPost))
		Expect(runAll(start(channel, 0), plans...)).To(HaveEach(beDeliveredOnce()))
		Expect(crowded.Load()).To(BeTrue(), "no process had %d cases waiting at once", crowd)
	})

	It("shrink, unasked, for an adapter whose sends wait in one queue", func() {
		channel := qatest.Channel{Delivery: withKeys, Start: func() qatest.Open {
			var queue sync.Mutex
			return qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
				queue.Lock()
				defer queue.Unlock()
				return send(ctx, r)
			})()
		}}
		Expect(runAll(start(channel, 0), times(30, hello(afterPost))...)).To(HaveEach(And(beDeliveredOnce(), HaveField("Kills", HaveLen(1)))))
	})
})
