package fakeplatforms_test

import (
	"io"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("a fault", func() {
	const applied, unapplied = 1, 0
	expectRecorded := func(kind fake.FaultKind, messages int) {
		GinkgoHelper()
		Expect(world.Ledger().Messages).To(HaveLen(messages))
		Expect(world.Ledger().Requests).To(ConsistOf(And(HaveField("Fault", kind), HaveField("Text", "hello"),
			HaveField("Applied", messages == applied), HaveField("Acknowledged()", false))))
	}

	DescribeTable("breaks one connection",
		func(kind fake.FaultKind, seen error, messages int) {
			world.Arm(fake.Post, fake.Fault{Kind: kind})
			Expect(tryPost(world, nil)).Error().To(MatchError(seen))
			expectRecorded(kind, messages)
			Expect(post(nil).Status).To(Equal(200))
		},
		EntryDescription("%[1]s"),
		Entry(nil, fake.CloseBefore, io.EOF, unapplied),
		Entry(nil, fake.CloseAfter, io.EOF, applied),
		Entry(nil, fake.ResetBefore, syscall.ECONNRESET, unapplied),
		Entry(nil, fake.ResetAfter, syscall.ECONNRESET, applied),
	)

	DescribeTable("gives a wrong answer",
		func(fault fake.Fault, status int, body string, messages int) {
			world.Arm(fake.Post, fault)
			Expect(post(nil)).To(And(HaveField("Status", status), HaveField("Body", HavePrefix(body))))
			expectRecorded(fault.Kind, messages)
		},
		EntryDescription("%[1]v"),
		Entry(nil, fake.Fault{Kind: fake.ServerErrorBefore}, 500, `{"error":"server-error"}`, unapplied),
		Entry(nil, fake.Fault{Kind: fake.ServerErrorAfter}, 500, `{"error":"server-error"}`, applied),
		Entry(nil, fake.Fault{Kind: fake.ProxyBefore}, 502, "<html>", unapplied),
		Entry(nil, fake.Fault{Kind: fake.ProxyAfter}, 502, "<html>", applied),
		Entry(nil, fake.Fault{Kind: fake.Portal}, 200, "<html>", unapplied),
		Entry(nil, fake.Fault{Kind: fake.NativeError, Error: "forbidden"}, 403, `{"error":"forbidden"}`, unapplied),
		Entry(nil, fake.Fault{Kind: fake.Throttle, Wait: time.Second}, 429, `{"error":"rate-limited","retryAfterMs":1000}`, unapplied),
	)

	It("cuts the body of a success short", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.CutBody})
		answer, err := tryPost(world, nil)
		Expect(err).To(MatchError(io.ErrUnexpectedEOF))
		Expect(answer).To(And(HaveField("Status", 200), HaveField("Body", HavePrefix(`{"id"`))))
		expectRecorded(fake.CutBody, applied)
	})

	It("answers a hung request once its wait is over", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Hang, Wait: 10 * time.Millisecond})
		start := time.Now()
		Expect(post(nil).Status).To(Equal(200))
		Expect(time.Since(start)).To(BeNumerically(">=", 10*time.Millisecond))
	})

	DescribeTable("holds the answer until the connection is cut",
		func(kind fake.FaultKind, messages int) {
			world.Arm(fake.Post, fake.Fault{Kind: kind, Wait: time.Hour})
			ended := startPost()
			Eventually(world.Ledger).Should(HaveField("Requests", HaveLen(1)))
			Expect(ended).NotTo(Receive())
			world.Server.CutConnections()
			Eventually(ended).Should(Receive(HaveOccurred()))
			expectRecorded(kind, messages)
		},
		EntryDescription("%[1]s"),
		Entry(nil, fake.Hang, applied),
		Entry(nil, fake.FreezeBefore, unapplied),
		Entry(nil, fake.FreezeAfter, applied),
	)

	It("waits for a request with its effect", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorBefore})
		Expect(world.JSON("/v1/history", fields{"chat": world.Group}).Status).To(Equal(200))
		Expect(post(nil).Status).To(Equal(500))
	})

	It("refuses a form for good, and lets plain text through", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.NativeError, Error: "markup-refused"})
		bold := fields{"text": "**a**", "markdown": true}
		Expect([]int{post(nil).Status, post(bold).Status, post(nil).Status, post(bold).Status}).To(Equal([]int{200, 400, 200, 400}))
	})

	It("throttles until the wait has been skipped, and marks who came early", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: time.Hour})
		post(nil)
		world.Skip(30 * time.Minute)
		Expect(post(nil).Status).To(Equal(429))
		Expect(world.LastRequest()).To(And(HaveField("Early", true), HaveField("Wait", BeNumerically("~", 30*time.Minute, time.Minute))))
		world.Skip(30 * time.Minute)
		Expect(post(nil).Status).To(Equal(200))
		Expect(world.LastMessage().SentAt).To(BeTemporally("~", time.Now(), time.Minute))
	})
})
