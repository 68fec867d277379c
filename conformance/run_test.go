package conformance_test

import (
	"context"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

type parts = []lifecycle.Part

// quick leaves out the one fault that takes real time.
var quick = regexp.MustCompile(`^(send/(short|several)|sequence/short|two-accounts/short)/\w+/[^h]`)

// strayPatience is for an adapter whose requests stray into other cases' frozen worlds.
const strayPatience = 3 * time.Second

func run(subject crashsim.Subject, options conformance.Options) *reports.Report {
	GinkgoHelper()
	report, err := conformance.Run(context.Background(), subject, options)
	Expect(err).NotTo(HaveOccurred())
	return report
}

func builtinQA() crashsim.Subject {
	GinkgoHelper()
	adapter, err := launcher.Prepare(context.Background(), "builtin:qa", launcher.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(adapter.Close)
	return adapter
}

// outcomes gives each case's status, and the rules that it broke.
func outcomes(report *reports.Report) map[string]string {
	byID := map[string]string{}
	for _, c := range report.Cases {
		byID[c.ID] = string(c.Status)
		for _, violation := range c.Violations {
			byID[c.ID] += " " + violation.Rule
		}
	}
	return byID
}

func retrying(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
	sent, err := send(ctx, r)
	if err != nil && lifecycle.FailureOf(err).Sent == lifecycle.SentMaybe {
		return send(ctx, r)
	}
	return sent, err
}

var _ = Describe("Run", func() {
	It("certifies the built-in adapter, with every capability proven and every id its own", func() {
		report := run(builtinQA(), conformance.Options{})
		Expect(report.Failures).To(BeEmpty())
		Expect(report.Warnings).To(BeEmpty())
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Certificate.Kinds).To(And(HaveLen(4), HaveEach(HaveField("Guarantee", reports.ExactlyOnce))))
		Expect(report.Certificate.Capabilities).To(HaveEach(HaveField("State", reports.StateProven)))
		Expect(report.Certificate.Partial).To(BeFalse())
		Expect(outcomes(report)).To(HaveLen(report.Summary.Passed))
		Expect(report.Cases).To(HaveEach(HaveField("ID", MatchRegexp(`^[\w@+./-]{1,120}$`))))
	})

	DescribeTable("certifies the guarantee that the run shows",
		func(delivery lifecycle.DeliveryCapabilities, guarantee reports.Guarantee, reason string) {
			report := run(qatest.Channel{Delivery: delivery}.Subject(), conformance.Options{Focus: quick})
			Expect(report.Verdict).To(Equal(reports.Certified))
			Expect(report.Certificate.Partial).To(BeTrue())
			Expect(report.Certificate.Kinds).To(ConsistOf(And(HaveField("Guarantee", guarantee), HaveField("Reason", ContainSubstring(reason)))))
		},
		Entry("with a key", lifecycle.DeliveryCapabilities{IdempotencyKey: true, IdempotencyWindowMs: 60_000}, reports.ExactlyOnce, "same key"),
		Entry("with replayUnknown", lifecycle.DeliveryCapabilities{ReplayUnknown: true}, reports.AtLeastOnce, "copies"),
		Entry("with neither", lifecycle.DeliveryCapabilities{}, reports.AtMostOnce, "delivery.idempotencyKey would make it exactly-once"),
	)

	It("claims no guarantee from cases that lost no answer", func() {
		report := run(builtinQA(), conformance.Options{Focus: regexp.MustCompile(`^send/short/direct/clean$`)})
		Expect(report.Certificate.Guarantee).To(Equal(reports.NotShown))
	})

	It("gives no verdict when no case runs", func() {
		Expect(run(qatest.Channel{}.Subject(), conformance.Options{Focus: regexp.MustCompile("nothing")}).Verdict).To(Equal(reports.NoVerdict))
	})

	DescribeTable("holds an adapter to its key window",
		func(windowMs int64, verdict reports.Verdict, found func(*reports.Report) []reports.Finding) {
			delivery := lifecycle.DeliveryCapabilities{IdempotencyKey: true, IdempotencyWindowMs: windowMs}
			report := run(qatest.Channel{Delivery: delivery}.Subject(), conformance.Options{Focus: regexp.MustCompile("long-crash")})
			Expect(report.Verdict).To(Equal(verdict))
			Expect(found(report)).To(ConsistOf(And(HaveField("Rule", "delivery.no-duplicate"), HaveField("Cause", ContainSubstring("idempotencyWindowMs")))))
		},
		Entry("and fails one that is too long", int64(7_200_000), reports.Broken, func(r *reports.Report) []reports.Finding { return r.Failures }),
		Entry("and warns if there is none", int64(0), reports.Certified, func(r *reports.Report) []reports.Finding { return r.Warnings }),
	)

	It("shows one cause once, by its simplest case, with a count", func() {
		report := run(qatest.Channel{Start: qatest.Wrapping(retrying)}.Subject(), conformance.Options{
			Focus: quick, ReplayCommand: func(id string) string { return "again " + id },
		})
		Expect(report.Failures).To(ConsistOf(And(
			HaveField("Rule", "delivery.no-duplicate"),
			HaveField("Count", report.Summary.Failed),
			HaveField("Replay", "again send/short/direct/close-after@post.u0.a1"),
			HaveField("Timeline", ContainElements(HaveField("Evidence", true), HaveField("Evidence", true))),
		)))
		Expect(report.Certificate.Guarantee).To(Equal(reports.None))
	})

	It("finds the same in cohorts as with a process for each case", func() {
		subject := qatest.Channel{Start: qatest.Wrapping(retrying)}.Subject()
		together, alone := run(subject, conformance.Options{Focus: quick}), run(subject, conformance.Options{Focus: quick, Isolate: true})
		Expect(outcomes(together)).To(Equal(outcomes(alone)))
		Expect(alone.Stats.Kills).To(Equal(alone.Stats.Crashes))
	})

	It("finds a bug that only a fresh process has", func() {
		channel := qatest.Channel{Start: func() qatest.Open {
			var sends atomic.Int32
			return qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
				if sends.Add(1) == 1 {
					return retrying(ctx, r, send)
				}
				return send(ctx, r)
			})()
		}}
		Expect(run(channel.Subject(), conformance.Options{Focus: quick}).Failures).To(ConsistOf(HaveField("Rule", "delivery.no-duplicate")))
	})

	It("does not blame an adapter for what goes wrong only when a process is used again", func() {
		channel := qatest.Channel{MaxAccounts: 1, Start: func() qatest.Open {
			var first lifecycle.Connection
			return func(account *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				if first == nil {
					first = account.Connection
				}
				account.Connection = first
				return send, nil, nil
			}
		}}
		report := run(channel.Subject(), conformance.Options{Focus: regexp.MustCompile(`^send/short/direct/[^h]`), Patience: strayPatience})
		Expect(report.Failures).To(BeEmpty())
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Stats.PassedOnlyAlone).To(BeNumerically(">", 0))
	})

	It("fails an adapter that declares many accounts and keeps one token", func() {
		channel := qatest.Channel{Start: func() qatest.Open {
			var latest atomic.Pointer[qatest.Send]
			return func(_ *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				latest.Store(&send)
				return func(ctx context.Context, r lifecycle.SendRequest) (parts, error) { return (*latest.Load())(ctx, r) }, nil, nil
			}
		}}
		report := run(channel.Subject(), conformance.Options{Focus: quick, Patience: strayPatience})
		Expect(report.Failures).To(ConsistOf(And(HaveField("Rule", "routing.target"), HaveField("Case", HavePrefix("two-accounts/")))))
	})

	It("fails an adapter whose accounts get mixed up only when they send at the same time", func() {
		channel := qatest.Channel{Start: func() qatest.Open {
			var current atomic.Pointer[qatest.Send]
			return func(_ *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				return func(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
					if r.Unit.Index == 0 {
						current.Store(&send)
					}
					return (*current.Load())(ctx, r)
				}, nil, nil
			}
		}}
		report := run(channel.Subject(), conformance.Options{Focus: regexp.MustCompile("^crowd/"), Patience: strayPatience})
		Expect(report.Failures).To(ConsistOf(And(HaveField("Case", "crowd/several/direct/at-once"), HaveField("Cause", ContainSubstring("share state")))))
	})

	It("refuses a platform that is not the adapter's", func() {
		_, err := conformance.Run(context.Background(), qatest.Channel{}.Subject(), conformance.Options{Platform: "slack"})
		Expect(err).To(MatchError(ContainSubstring(`is for "qa"`)))
	})
})

var _ = Describe("Replay", func() {
	It("finds a case that is made from two earlier ones, and tells all that happened", func() {
		const id = "send/short/direct/crash-after-post.u0.a1+crash-before-post.u0.a2"
		report, err := conformance.Replay(context.Background(), builtinQA(), id, conformance.Options{})
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Cases).To(ConsistOf(And(HaveField("ID", id), HaveField("Status", reports.Passed))))
		var story strings.Builder
		for _, event := range report.Cases[0].Timeline {
			story.WriteString(event.Text + "\n")
		}
		Expect(story.String()).To(MatchRegexp(`(?s)records intent.*posts .*kills.*restarts.*kills.*knows the key.*marks i1 sent`))
	})
})
