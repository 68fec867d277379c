package adapters_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// queueing acknowledges an event once it is in a folder, and passes it on from there.
type queueing struct{ waits, recovers bool }

func (q queueing) variant() variant {
	return variant{of: telegram, declare: acknowledging(lifecycle.AckAfterRecord), open: q.open, inbound: q.inbound}
}

func (q queueing) open(ctx context.Context, a *account, open func() error) error {
	if left, _ := filepath.Glob(filepath.Join(a.settings.StateDir, "*.queued")); q.recovers {
		for _, file := range left {
			passOnQueued(ctx, a, file)
		}
	}
	return open()
}

func (q queueing) inbound(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	raw, _ := json.Marshal(event)
	queued := lifecycle.Event{Class: lifecycle.ClassQueued, Message: lifecycle.Message{Payloads: []lifecycle.Payload{{Text: string(raw)}}}}
	mayWrite := a.gateway.(lifecycle.OrderedGateway).Accept(queued)
	if q.waits {
		if _, err := mayWrite(ctx); err != nil {
			return "", err
		}
	}
	file := filepath.Join(a.settings.StateDir, strconv.FormatInt(time.Now().UnixNano(), 10)+".queued")
	if err := os.WriteFile(file, raw, 0o600); err != nil {
		return "", err
	}
	passOnQueued(ctx, a, file)
	return lifecycle.Dispatched, nil
}

func passOnQueued(ctx context.Context, a *account, file string) {
	var event lifecycle.Event
	if raw, err := os.ReadFile(file); err != nil || json.Unmarshal(raw, &event) != nil {
		return
	}
	recorded := a.gateway.(lifecycle.OrderedGateway).Accept(event)
	go func() {
		if _, err := recorded(ctx); err == nil {
			_ = os.Remove(file)
		}
	}()
}

var _ = Describe("an adapter with a queue of its own", func() {
	breaks := func(rule string) func(*reports.Report) {
		return func(report *reports.Report) { Expect(report.Failures).To(ContainElement(HaveField("Rule", rule))) }
	}
	itRuns("is certified", turns, queueing{waits: true, recovers: true}.variant().certify, func(report *reports.Report) {
		expectCertified(report)
		Expect(report.Certificate.Inbound.Guarantee).To(Equal(exactly))
	})
	itRuns("fails if it acknowledges before the write", "inbound/short/direct/slow-disk", queueing{recovers: true}.variant().certify, breaks("inbound.ack-order"))
	itRuns("fails if it leaves the queue unread after a restart", scenarios.FoundingFailure, queueing{waits: true}.variant().certify, breaks("inbound.no-loss"))
})
