package crashsim_test

import (
	"context"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
)

type parts = []lifecycle.Part

var (
	withKeys  = lifecycle.DeliveryCapabilities{IdempotencyKey: true}
	firstSend = crashsim.Point{Op: crashsim.OpSend, Attempt: 1}
	firstPost = crashsim.Point{Op: crashsim.OpSend, Attempt: 1, Request: fake.Post, Nth: 1}
	afterPost = crashsim.Crash{At: firstPost, After: true}
)

func onQA(lifecycle.Description) (fake.Dialect, error) { return qa.Dialect{}, nil }

func start(channel qatest.Channel, patience time.Duration) *crashsim.Runner {
	GinkgoHelper()
	runner, err := crashsim.Start(context.Background(), channel.Subject(), crashsim.Options{Dialect: onQA, Patience: patience})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(runner.Close)
	return runner
}

func hello(crashes ...crashsim.Crash) *crashsim.Plan {
	step := crashsim.Step{Do: crashsim.Send, Route: crashsim.Route{Chat: fake.Direct}, Payloads: []crashsim.Payload{{Text: "hello"}}}
	return &crashsim.Plan{ID: "hello", Steps: []crashsim.Step{step}, Crashes: crashes}
}

func meeting(fault fake.Fault, at crashsim.Point) *crashsim.Plan {
	plan := hello()
	plan.Faults = []crashsim.Fault{{Fault: fault, At: at}}
	return plan
}

func times(count int, plan *crashsim.Plan) (plans []*crashsim.Plan) {
	for range count {
		plans = append(plans, plan)
	}
	return plans
}

func runAll(runner *crashsim.Runner, plans ...*crashsim.Plan) []*crashsim.History {
	GinkgoHelper()
	var mu sync.Mutex
	histories := make([]*crashsim.History, len(plans))
	for i, plan := range plans {
		runner.Submit(plan, func(h *crashsim.History) {
			mu.Lock()
			defer mu.Unlock()
			histories[i] = h
		})
	}
	Expect(runner.Wait()).To(Succeed())
	return histories
}

func runOne(channel qatest.Channel, plan *crashsim.Plan) *crashsim.History {
	GinkgoHelper()
	return runAll(start(channel, 0), plan)[0]
}

func botTexts(h *crashsim.History) (texts []string) {
	for _, message := range h.Ledger.Messages {
		if message.FromBot {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

func calls(h *crashsim.History, op crashsim.Op) (found []*crashsim.Call) {
	for _, c := range h.Calls {
		if c.Op == op {
			found = append(found, c)
		}
	}
	return found
}

func beDeliveredOnce() OmegaMatcher {
	return And(
		HaveField("Ending", crashsim.Settled),
		HaveField("Unfired", BeEmpty()),
		WithTransform(botTexts, HaveLen(1)),
		HaveField("Steps", HaveEach(HaveField("Intent.Status", lifecycle.StatusSent))),
	)
}
