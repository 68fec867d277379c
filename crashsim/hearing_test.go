package crashsim_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/lifecycle"
)

func builtinQA() *crashsim.Runner {
	GinkgoHelper()
	adapter, err := launcher.Prepare(context.Background(), "builtin:qa", launcher.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(adapter.Close)
	runner, err := crashsim.Start(context.Background(), adapter, crashsim.Options{Dialect: onQA})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(runner.Close)
	return runner
}

func asked(crashes ...crashsim.Crash) *crashsim.Plan {
	plan := hello(crashes...)
	plan.Listens, plan.Steps[0].Do, plan.Steps[0].Says = true, crashsim.Hear, &crashsim.Utterance{Text: "ping?"}
	return plan
}

var _ = Describe("a plan that listens", func() {
	stages := []crashsim.Op{
		crashsim.OpOffer, crashsim.OpInbound, crashsim.OpRecordEvent, crashsim.OpDispatch, crashsim.OpPermit, crashsim.OpAck, crashsim.OpCommitEvent,
	}

	It("can crash at each stage from the offer to the ack, and the question is answered once", func() {
		var plans []*crashsim.Plan
		for _, stage := range stages {
			at := crashsim.Point{Op: stage}
			plans = append(plans, asked(crashsim.Crash{At: at}), asked(crashsim.Crash{At: at, After: true}))
		}
		Expect(runAll(builtinQA(), plans...)).To(HaveEach(And(beDeliveredOnce(), HaveField("Kills", HaveLen(1)))))
	})

	It("keeps the answer to inbound back while the disk is slow", func() {
		plan := asked()
		slow := fake.Fault{Kind: crashsim.SlowDisk, Wait: 50 * time.Millisecond}
		plan.Faults = []crashsim.Fault{{Fault: slow, At: crashsim.Point{Op: crashsim.OpInbound}}}
		h := runAll(builtinQA(), plan)[0]
		call := h.Heard[slices.IndexFunc(h.Heard, func(c *crashsim.Heard) bool { return c.Said == h.Said[0] })]
		Expect(call.Answered.At).To(BeTemporally(">=", call.Start.At.Add(slow.Wait)))
		Expect(call.Outcome).To(Equal(lifecycle.Dispatched))
	})

	It("does not take a send that waits for a long poll for a hang", func() {
		channel := qatest.Channel{Start: func() qatest.Open {
			return func(account *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				return func(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
					poll, _ := http.NewRequestWithContext(ctx, http.MethodPost, account.Connection.BaseURL()+"/v1/events", strings.NewReader(`{"after": 99, "waitMs": 60000}`))
					poll.Header.Set("Authorization", "Bearer "+account.Connection.Token())
					if answer, err := http.DefaultClient.Do(poll); err == nil {
						_ = answer.Body.Close()
					}
					return send(ctx, r)
				}, nil, nil
			}
		}}
		Expect(runOne(channel, hello())).To(beDeliveredOnce())
	})

	It("ends deaf on an adapter that never asks for events", func() {
		h := runAll(start(qatest.Channel{}, 200*time.Millisecond), asked())[0]
		Expect(h).To(And(HaveField("Ending", crashsim.Deaf), HaveField("Reason", ContainSubstring("never asked for events"))))
	})
})

var _ = Describe("a tentative plan", func() {
	It("meets its trouble in any life, and keeps only what fired", func() {
		never, replay := firstPost, firstPost
		never.Unit, replay.Attempt = 5, 2
		plan := hello(crashsim.Crash{At: never}, afterPost)
		plan.Tentative, plan.Faults = true, []crashsim.Fault{{Fault: fake.Fault{Kind: fake.CloseAfter}, At: replay}}

		h := runOne(qatest.Channel{Delivery: withKeys}, plan)
		replay.Life = 1
		Expect(h).To(beDeliveredOnce())
		Expect(h.Plan.Crashes).To(Equal([]crashsim.Crash{afterPost}))
		Expect(h.Plan.Faults).To(HaveExactElements(HaveField("At", replay)))
	})
})
