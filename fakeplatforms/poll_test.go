package fakeplatforms_test

import (
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func poll(given fields) string {
	GinkgoHelper()
	return world.JSON("/v1/events", given).Get("events.#.message.text").Raw
}

// startPoll gives the answer when it comes. That of a broken connection has no status.
func startPoll(path string, given fields) <-chan rig.Answer {
	in, ended := world, make(chan rig.Answer, 1)
	go func() {
		body, _ := json.Marshal(given)
		answer, _ := in.Try(path, "application/json", body)
		ended <- answer
	}()
	return ended
}

// waitingPoll is startPoll for a bot's first poll, and returns once that waits.
func waitingPoll(path string) <-chan rig.Answer {
	GinkgoHelper()
	ended := startPoll(path, fields{"waitMs": 60_000})
	Eventually(world.Bot.Listening).Should(BeTrue())
	return ended
}

var _ = Describe("a poll", func() {
	It("offers an event until it is acknowledged, and never after", func() {
		say("a", "b")
		Expect(world.Bot.OwesAck()).To(BeFalse())
		Expect(poll(nil)).To(Equal(`["a","b"]`))
		Expect(poll(fields{"ack": 1})).To(Equal(`["b"]`))
		Expect(world.Bot.OwesAck()).To(BeTrue())
		Expect(poll(fields{"ack": 2})).To(Equal(`[]`))
		Expect(poll(nil)).To(Equal(`[]`))
		Expect(world.Bot.OwesAck()).To(BeFalse())
		Expect(steps()).To(Equal([]string{"offer 1", "offer 2", "ack 1", "offer 2", "ack 2"}))
	})

	It("reads past an event without acknowledging it", func() {
		say("a", "b")
		Expect(poll(fields{"after": 1})).To(Equal(`["b"]`))
		Expect(poll(fields{"after": 99})).To(Equal(`[]`))
		Expect(poll(fields{"after": -1})).To(Equal(`["a","b"]`))
	})

	It("keeps each bot's position apart", func() {
		other := world.AddAccount()
		say("a")
		poll(fields{"ack": 1})
		world.Bot = other
		Expect(poll(nil)).To(Equal(`["a"]`))
	})

	It("keeps what bots write only for a bot that has listened", func() {
		post(fields{"text": "early"})
		poll(nil)
		post(fields{"text": "late"})
		Expect(poll(nil)).To(Equal(`["late"]`))
	})

	It("waits for an event, and is recorded when it ends", func() {
		ended := waitingPoll("/v1/events")
		changed, said := world.Changed(), world.Mark()
		say("a")
		Expect(changed).To(BeClosed())
		Eventually(ended).Should(Receive(HaveField("Body", ContainSubstring(`"text":"a"`))))
		Expect(world.LastRequest().Seq).To(BeNumerically(">", said.Seq))
	})

	It("ends empty once polls are hurried", func() {
		ended := waitingPoll("/v1/events")
		world.HurryPolls()
		Eventually(ended).Should(Receive(HaveField("Body", `{"events":[]}`)))
	})

	It("is still hurried after the open ones have been ended", func() {
		world.HurryPolls()
		world.EndPolls()
		Eventually(startPoll("/v1/events", fields{"waitMs": 60_000})).Should(Receive(HaveField("Body", `{"events":[]}`)))
	})

	It("takes nothing while a rate limit lasts", func() {
		say("a", "b")
		world.Arm(fake.Receive, fake.Fault{Kind: fake.Throttle, Wait: time.Hour})
		for range 2 {
			Expect(world.JSON("/v1/events", fields{"ack": 1}).Status).To(Equal(429))
		}
		Expect(steps()).To(BeEmpty())
	})

	DescribeTable("breaks at a faulty handover, and loses no event",
		func(stage fake.Stage, kind fake.FaultKind, status int, left string) {
			say("a", "b")
			failFirst(stage, kind)
			Eventually(startPoll("/v1/events", fields{"ack": 1})).Should(Receive(HaveField("Status", status)))
			Expect(poll(nil)).To(Equal(left))
		},
		Entry("an offer", fake.Offered, fake.CloseBefore, 0, `["b"]`),
		Entry("an offer, with a server error", fake.Offered, fake.ServerErrorBefore, 500, `["b"]`),
		Entry("an acknowledgement", fake.Acknowledged, fake.ResetBefore, 0, `["a","b"]`),
	)

	DescribeTable("freezes at an acknowledgement",
		func(kind fake.FaultKind, left string) {
			say("a", "b")
			failFirst(fake.Acknowledged, kind)
			ended := startPoll("/v1/events", fields{"ack": 2})
			Eventually(steps).Should(Equal([]string{"ack 1 " + string(kind)}))
			restart()
			Eventually(ended).Should(Receive(HaveField("Status", 0)))
			Expect(poll(nil)).To(Equal(left))
		},
		Entry("before it counts", fake.FreezeBefore, `["a","b"]`),
		Entry("after it counts", fake.FreezeAfter, `["b"]`),
	)

	It("offers nothing during a freeze, and keeps what was said for the next life", func() {
		ended := waitingPoll("/v1/events")
		world.Freeze()
		say("a")
		restart()
		Eventually(ended).Should(Receive(HaveField("Status", 0)))
		Expect(steps()).To(BeEmpty())
		Expect(world.Bot.Listening()).To(BeFalse())
		Expect(poll(nil)).To(Equal(`["a"]`))
	})
})

var _ = Describe("an exclusive poll", func() {
	displaced := HaveField("Body", MatchJSON(`{"events":0,"displaced":true}`))
	BeforeEach(func() { useCourier(retrying) })

	It("gives way to a newer one", func() {
		older := waitingPoll("/exclusive")
		newer := startPoll("/exclusive", nil)
		Eventually(older).Should(Receive(displaced))
		say("a")
		Eventually(newer).Should(Receive(HaveField("Body", MatchJSON(`{"events":1,"displaced":false}`))))
	})

	It("gives way to a webhook", func() {
		ended := waitingPoll("/exclusive")
		world.JSON("/webhook", fields{"url": serveWebhook().url})
		Eventually(ended).Should(Receive(displaced))
	})
})
