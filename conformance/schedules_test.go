package conformance_test

import (
	"bytes"
	"context"
	"regexp"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

var random = regexp.MustCompile("^random/")

// forgetful drops the message that follows a rate limit on another. No story has that.
var forgetful = qatest.Channel{Start: func() qatest.Open {
	return func(_ *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
		var mu sync.Mutex
		var limited string
		return func(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
			mu.Lock()
			defer mu.Unlock()
			if limited != "" && limited != r.Message.ID {
				return parts{}, nil
			}
			sent, err := send(ctx, r)
			if err != nil && lifecycle.FailureOf(err).Kind == lifecycle.KindRateLimit {
				limited = r.Message.ID
			}
			return sent, err
		}, nil, nil
	}
}}

var _ = Describe("random plans", func() {
	It("are the same for a seed, and others for the next", func() {
		crashes := func(seed uint64) int {
			return run(qatest.Channel{}.Subject(), conformance.Options{Focus: random, Seed: seed}).Stats.Crashes
		}
		Expect(crashes(3)).To(And(Equal(crashes(3)), Not(Equal(crashes(4))), BeNumerically(">", conformance.DefaultSchedules/4)))
	})

	It("are all counted, and listed only up to a thousand", func() {
		report := run(qatest.Channel{}.Subject(), conformance.Options{Focus: random, Schedules: 1100})
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect([]int{report.Summary.Passed, report.Stats.Schedules, len(report.Cases)}).To(Equal([]int{1100, 1100, 1000}))
	})

	It("find what takes several messages and a fault, and leave a file of just those", func(ctx context.Context) {
		var file []byte
		report := run(forgetful.Subject(), conformance.Options{
			Focus: random, Schedules: 600,
			SavePlan:      func(_ string, saved []byte) string { file = saved; return "plan.json" },
			ReplayCommand: func(what string) string { return "replay " + what },
		})
		Expect(report.Failures).To(HaveExactElements(And(HaveField("Rule", "delivery.no-loss"), HaveField("Replay", "replay plan.json"))))

		saved, err := crashsim.ReadPlan(bytes.NewReader(file))
		Expect(err).NotTo(HaveOccurred())
		Expect(saved.Plan).To(And(HaveField("Steps", HaveLen(2)), HaveField("Faults", HaveLen(1)), HaveField("Crashes", BeEmpty())))
		Expect(conformance.ReplayPlan(ctx, forgetful.Subject(), saved, conformance.Options{})).To(HaveField("Failures", ContainElement(HaveField("Rule", "delivery.no-loss"))))
		Expect(conformance.ReplayPlan(ctx, qatest.Channel{}.Subject(), saved, conformance.Options{})).To(HaveField("Verdict", reports.Certified))
		Expect(conformance.Replay(ctx, forgetful.Subject(), report.Failures[0].Case, conformance.Options{})).To(HaveField("Verdict", reports.Broken))
	})
})
