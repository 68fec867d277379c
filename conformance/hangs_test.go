package conformance_test

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

const shortPatience = 500 * time.Millisecond

var simplest = regexp.MustCompile(`^send/short/direct/clean$`)

// beforeEachSend makes an adapter that first calls wait, with the send's number in the whole run.
func beforeEachSend(wait func(ctx context.Context, nth int64)) qatest.Channel {
	var sends atomic.Int64
	return qatest.Channel{MaxAccounts: 1, Start: qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts, error) {
		wait(ctx, sends.Add(1))
		return send(ctx, r)
	})}
}

func poll(ctx context.Context, connection lifecycle.Connection) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, connection.BaseURL()+"/v1/events", strings.NewReader("{}"))
	request.Header.Set("Authorization", "Bearer "+connection.Token())
	if response, err := http.DefaultClient.Do(request); err == nil {
		_ = response.Body.Close()
	}
}

var skippedForOthers = And(HaveField("Status", reports.Skipped), HaveField("Hung", true))

var _ = Describe("A silent adapter", func() {
	It("is broken if it is silent alone too, and is given no more random plans", func() {
		channel := beforeEachSend(func(ctx context.Context, _ int64) { <-ctx.Done() })
		report := run(channel.Subject(), conformance.Options{Focus: regexp.MustCompile(`^random/`), Patience: shortPatience})
		Expect(report.Failures).To(ConsistOf(HaveField("Rule", "delivery.settles")))
		Expect(report.Cases).To(ContainElement(skippedForOthers))
	})

	It("is not blamed if it answers alone", func() {
		channel := beforeEachSend(func(ctx context.Context, nth int64) {
			if nth == 1 {
				<-ctx.Done()
			}
		})
		report := run(channel.Subject(), conformance.Options{Focus: simplest, Patience: shortPatience})
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Stats.PassedOnlyAlone).To(Equal(1))
	})

	It("is tried alone while the first call is still waited for, which counts for nothing if that returns", func() {
		tried := make(chan struct{})
		channel := beforeEachSend(func(ctx context.Context, nth int64) {
			if nth == 2 {
				close(tried)
				panic("this run is not judged")
			}
			select {
			case <-tried:
			case <-ctx.Done():
			}
		})
		report := run(channel.Subject(), conformance.Options{Focus: simplest, Patience: strayPatience})
		Expect(report.Cases).To(ConsistOf(And(HaveField("Status", reports.Passed), HaveField("Reason", ""))))
	})
})

var _ = Describe("An adapter that dies", func() {
	It("in every case is spared the rest", func() {
		report := run(beforeEachSend(func(context.Context, int64) { panic("boom") }).Subject(), conformance.Options{Schedules: 1000})
		Expect(report.Verdict).To(Equal(reports.Broken))
		Expect(report.Cases).To(ContainElement(skippedForOthers))
	})

	It("in many cases, but not alone, is given every case", func() {
		channel := qatest.Channel{MaxAccounts: 1, Start: func() qatest.Open {
			var opened atomic.Int64
			return func(_ *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				if opened.Add(1) > 1 {
					panic("opened twice")
				}
				return send, nil, nil
			}
		}}
		report := run(channel.Subject(), conformance.Options{Focus: regexp.MustCompile(`^send/.*/clean$`)})
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Cases).NotTo(ContainElement(skippedForOthers))
	})
})

var _ = Describe("An adapter that polls in a tight loop", func() {
	It("is warned", func() {
		channel := qatest.Channel{Start: func() qatest.Open {
			return func(account *lifecycle.Account, send qatest.Send) (qatest.Send, func(), error) {
				return func(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
					for range 1000 {
						poll(ctx, account.Connection)
					}
					return send(ctx, r)
				}, nil, nil
			}
		}}
		report := run(channel.Subject(), conformance.Options{Focus: simplest})
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Warnings).To(ConsistOf(HaveField("Cause", "the adapter polls in a tight loop")))
	})
})
