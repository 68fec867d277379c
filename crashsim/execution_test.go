package crashsim_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
)

var _ = Describe("a run of a plan", func() {
	It("shows every store write, adapter call and platform request as a point", func() {
		var names []string
		for _, passage := range runOne(qatest.Channel{}, hello()).Passed {
			names = append(names, passage.String())
		}
		Expect(names).To(Equal([]string{
			"record", "render", "store-batch", "mark-sending.u0.a1", "send.u0.a1", "post.u0.a1", "mark-committing", "mark-sent",
		}))
	})

	It("can crash before and after each of those, and still delivers once with a key", func() {
		runner := start(qatest.Channel{Delivery: withKeys}, 0)
		var plans []*crashsim.Plan
		for _, passage := range runAll(runner, hello())[0].Passed {
			plans = append(plans, hello(crashsim.Crash{At: passage.Point}), hello(crashsim.Crash{At: passage.Point, After: true}))
		}
		Expect(runAll(runner, plans...)).To(HaveEach(And(beDeliveredOnce(), HaveField("Kills", HaveLen(1)))))
	})

	DescribeTable("leaves a request that a crash meets unanswered",
		func(after bool, visible int) {
			h := runOne(qatest.Channel{}, hello(crashsim.Crash{At: firstPost, After: after}))
			Expect(botTexts(h)).To(HaveLen(visible))
			Expect(calls(h, crashsim.OpSend)).To(ConsistOf(HaveField("Cut", BeTrue())))
			Expect(h.Steps[0].Intent.Parked).To(BeTrue())
		},
		Entry("and unapplied, before it", false, 0),
		Entry("and applied, after it", true, 1),
	)

	It("loses an unsynced write in a crash", func() {
		h := runOne(qatest.Channel{}, hello(crashsim.Crash{At: crashsim.Point{Op: "store-batch"}, After: true}))
		Expect(calls(h, crashsim.OpRender)).To(HaveLen(2))
	})

	It("crashes again during recovery", func() {
		replay := crashsim.Point{Life: 1, Op: crashsim.OpSend, Attempt: 2, Request: fake.Post, Nth: 1}
		h := runOne(qatest.Channel{Delivery: withKeys}, hello(afterPost, crashsim.Crash{At: replay, After: true}))
		Expect(h).To(And(beDeliveredOnce(), HaveField("Kills", HaveLen(2))))
	})

	It("opens the account again with the same address, token and state", func() {
		opened := make(chan lifecycle.Account, 10)
		channel := qatest.Channel{Start: func() qatest.Open {
			return func(account *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				file := filepath.Join(account.StateDir, "opens")
				before, _ := os.ReadFile(file)
				if len(before) > 0 {
					opened <- *account
				}
				return send, nil, os.WriteFile(file, []byte("once"), 0o600)
			}
		}}
		h := runOne(channel, hello(afterPost))
		Expect(opened).To(Receive(HaveField("Connection", HaveKeyWithValue("token", ContainSubstring(h.Secrets[0])))))
	})

	It("skips an hour's wait, and sends nothing before it is over", func() {
		h := runOne(qatest.Channel{}, meeting(fake.Fault{Kind: fake.Throttle, Wait: time.Hour}, firstPost))
		Expect(h).To(beDeliveredOnce())
		Expect(h.Ledger.Requests).To(HaveExactElements(HaveField("Wait", time.Hour), HaveField("Early", false)))
	})

	It("sits out a wait that the adapter keeps on its own clock", func() {
		var until time.Time
		channel := qatest.Channel{Start: qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
			if left := time.Until(until); left > 0 {
				return nil, &lifecycle.Failure{Kind: lifecycle.KindRateLimit, Sent: lifecycle.SentNo, RetryAfterMs: left.Milliseconds()}
			}
			sent, err := send(ctx, r)
			if err != nil {
				until = time.Now().Add(time.Duration(lifecycle.FailureOf(err).RetryAfterMs) * time.Millisecond)
			}
			return sent, err
		})}
		Expect(runOne(channel, meeting(fake.Fault{Kind: fake.Throttle, Wait: time.Second}, firstPost))).To(beDeliveredOnce())
	})

	It("really refuses the connection", func() {
		h := runOne(qatest.Channel{Delivery: withKeys}, meeting(fake.Fault{Kind: crashsim.Refuse}, firstSend))
		Expect(h).To(beDeliveredOnce())
		Expect(calls(h, crashsim.OpSend)[0].Err).To(MatchError(syscall.ECONNREFUSED))
	})

	It("heals a lasting fault for a call that never gives up", func() {
		channel := qatest.Channel{Start: qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
			for {
				if sent, err := send(ctx, r); err == nil || ctx.Err() != nil {
					return sent, err
				}
			}
		})}
		plan := meeting(fake.Fault{Kind: fake.ServerErrorBefore}, firstPost)
		plan.Faults[0].Lasting = true
		h := runOne(channel, plan)
		Expect(h).To(beDeliveredOnce())
		Expect(len(h.Ledger.Requests)).To(BeNumerically(">", 2))
	})

	It("names a fault whose point never came", func() {
		h := runOne(qatest.Channel{}, meeting(fake.Fault{Kind: fake.CloseAfter}, crashsim.Point{Op: crashsim.OpSend, Attempt: 7, Request: fake.Post, Nth: 1}))
		Expect(h.Unfired).To(ConsistOf("the fault close-after at post.u0.a7"))
	})

	DescribeTable("ends by itself",
		func(ending crashsim.Ending, reason string, misbehave func(context.Context) error) {
			channel := qatest.Channel{Start: qatest.Wrapping(func(ctx context.Context, _ lifecycle.SendRequest, _ qatest.Send) (parts, error) {
				return nil, misbehave(ctx)
			})}
			patience := map[crashsim.Ending]time.Duration{crashsim.Stalled: 500 * time.Millisecond}[ending]
			h := runAll(start(channel, patience), hello())[0]
			Expect(h).To(And(HaveField("Ending", ending), HaveField("Reason", ContainSubstring(reason))))
		},
		Entry("when a call hangs", crashsim.Stalled, "send did not return", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }),
		Entry("when the adapter panics", crashsim.Died, "boom", func(context.Context) error { panic("boom") }),
		Entry("when every attempt fails", crashsim.Endless, "still being tried", func(context.Context) error {
			return &lifecycle.Failure{Kind: lifecycle.KindTransient, Sent: lifecycle.SentNo}
		}),
	)
})

var _ = Describe("Start", func() {
	It("fails with the cause when the adapter cannot open an account, and leaves no folder", func() {
		channel := qatest.Channel{Start: func() qatest.Open {
			return func(*lifecycle.Account, qatest.Send) (qatest.Send, func(), error) {
				return nil, nil, errors.New("no database")
			}
		}}
		dir := GinkgoT().TempDir()
		_, err := crashsim.Start(context.Background(), channel.Subject(), crashsim.Options{Dialect: onQA, Dir: dir})
		Expect(err).To(MatchError(ContainSubstring("no database")))
		Expect(os.ReadDir(dir)).To(BeEmpty())
	})
})
