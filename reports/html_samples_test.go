package reports_test

import (
	"context"
	"fmt"
	"io"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

// doubledChat is the chat that goes with duplicate.
func doubledChat() []reports.ChatMessage {
	return []reports.ChatMessage{
		{ID: "1798880801.000100", Chat: "D1", From: "user", Text: "ping"},
		{ID: "1798880802.019131", Chat: "D1", From: "bot", Text: "pong"},
		{ID: "m9", Chat: "C2", From: "bot 2", Text: "gone", Thread: "t1", Silent: true, Deleted: true},
		{ID: "1798880803.350450", Chat: "D1", From: "bot", Text: "pong"},
	}
}

// replayOf really runs a case, since a diagram's arrows rest on the wording of its timeline.
func replayOf(caseID string) *reports.Report {
	GinkgoHelper()
	adapter, err := launcher.Prepare(context.Background(), "builtin:qa", launcher.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(adapter.Close)
	report, err := conformance.Replay(context.Background(), adapter, caseID, conformance.Options{})
	Expect(err).NotTo(HaveOccurred())
	return report
}

// sweptRun has each form of case id.
func sweptRun() *reports.Report {
	r := broken()
	r.Cases = []reports.Case{
		{ID: "send/short/room/close-after@post.u0.a1", Status: reports.Passed},
		r.Cases[0],
		{ID: "send/short/direct/rate-limit@post.u0.a1+crash-before-send.u0.a2", Status: reports.Known},
		{ID: "send/short/direct/clean", Status: reports.Passed},
		r.Cases[1],
		{ID: "send/short/direct/crash-before-post.u0.a1", Status: reports.Passed},
		{ID: "send/short/direct/crash-after-post2.u1.a1", Status: reports.Inconclusive},
		{ID: "send/short/direct/long-crash-after-post.u0.a1", Status: reports.Passed},
		{ID: "live/short/direct/clean", Status: reports.Passed},
		{ID: "parity/live-stale/image/direct/clean", Status: reports.Passed},
		{ID: "random/7", Status: reports.Passed},
	}
	return r
}

// largeRun has a third of its cases fail, and more shapes and faults the larger it is.
func largeRun(cases int) *reports.Report {
	r, side := broken(), cases/500
	r.Cases = make([]reports.Case, cases)
	for i := range r.Cases {
		r.Cases[i] = reports.Case{ID: fmt.Sprintf("send/shape-%d/direct/fault-%d@post.u%d.a1", i%side, i/side%side, i), Status: reports.Passed}
		if i%3 == 0 {
			r.Cases[i].Status, r.Cases[i].Violations = reports.Failed, []reports.Violation{duplicate().Violation}
		}
	}
	return r
}

func BenchmarkHTML(b *testing.B) {
	report := largeRun(50_000)
	for b.Loop() {
		if err := reports.WriteHTML(io.Discard, report); err != nil {
			b.Fatal(err)
		}
	}
}
