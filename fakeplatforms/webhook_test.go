package fakeplatforms_test

import (
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

var _ = Describe("a webhook", func() {
	var hook webhook
	reach := func(inbound fake.Inbound) {
		useCourier(inbound)
		hook = serveWebhook()
		Expect(world.Bot.Reach(hook.url)).To(Succeed())
	}
	BeforeEach(func() { reach(retrying) })

	It("is pushed an event until it answers with a 2xx, and a redirect is not followed", func() {
		say("a")
		hook.expect("a#1").answer(http.StatusTemporaryRedirect)
		retry := hook.expect("a#2")
		Expect(retry.Header).To(And(HaveKeyWithValue("Secret", ConsistOf(world.Bot.Secret)), HaveKeyWithValue("Timed-Out", ConsistOf("false"))))
		retry.answer(500)
		Eventually(steps).Should(Equal([]string{"offer 1", "miss 1", "offer 1", "miss 1"}))
		world.Skip(time.Minute)
		hook.expect("a#3").answer(204)
		Eventually(world.Bot.OwesAck).Should(BeFalse())
	})

	It("gets a retry that is not yet due, when the world is told to make it now", func() {
		say("a")
		first := hook.expect("a#1")
		Expect(world.RetryNow()).To(BeFalse())
		first.answer(500)
		hook.expect("a#2").answer(500)
		Eventually(world.RetryNow).Should(BeTrue())
		hook.expect("a#3")
	})

	It("is pushed again at the deadline, and its late answer still counts", func() {
		say("a")
		first := hook.expect("a#1")
		world.Outwait(time.Hour)
		Expect(hook.expect("a#2").Header.Get("Timed-Out")).To(Equal("true"))
		first.answer(200)
		Eventually(steps).Should(Equal([]string{"offer 1", "miss 1", "offer 1", "ack 1"}))
	})

	It("is given up on after the last retry, where the platform does", func() {
		reach(fake.Inbound{Acknowledged: true, Deadline: time.Hour, Retries: []time.Duration{0}, GivesUp: true})
		say("a")
		hook.expect("a#1").answer(500)
		hook.expect("a#2").answer(500)
		Eventually(world.Bot.OwesAck).Should(BeFalse())
		world.Outwait(time.Hour)
		Expect(steps()).To(Equal([]string{"offer 1", "miss 1", "offer 1", "miss 1"}))
	})

	It("holds a chat's next event back where pushes are in order, and no other chat's", func() {
		inOrder := retrying
		inOrder.InOrder = true
		reach(inOrder)
		say("a", "b")
		first := hook.expect("a#1")
		world.Say(fake.Message{Chat: world.Direct, Text: "c"})
		hook.expect("c#1")
		Expect(steps()).To(Equal([]string{"offer 1", "offer 3"}))
		first.answer(200)
		hook.expect("b#1")
	})

	It("gets the retry of an offer that was lost", func() {
		failFirst(fake.Offered, fake.CloseBefore)
		say("a")
		hook.expect("a#2")
	})

	It("gets an event again if its answer was lost", func() {
		failFirst(fake.Acknowledged, fake.CloseBefore)
		say("a")
		hook.expect("a#1").answer(200)
		hook.expect("a#2")
	})

	It("gets nothing after a crash until it is back, and then what it had not answered", func() {
		say("a")
		hook.expect("a#1")
		world.Freeze()
		restart()
		world.Outwait(time.Hour)
		Expect(world.Bot.Listening()).To(BeFalse())
		Expect(steps()).To(Equal([]string{"offer 1"}))
		moved := serveWebhook()
		Expect(world.Bot.Reach(moved.url)).To(Succeed())
		moved.expect("a#2")
	})

	It("stays as the bot has set it for itself", func() {
		own := serveWebhook()
		world.JSON("/webhook", fields{"url": own.url, "secret": "own"})
		Expect(world.Bot.Reach(hook.url)).To(Succeed())
		say("a")
		Expect(own.expect("a#1").Header.Get("Secret")).To(Equal("own"))
	})

	It("may be any https address once the bot has a front, which gets its pushes", func() {
		front, public := serveWebhook(), fields{"url": "https://bot.example.test/hook", "secret": "own"}
		Expect(world.JSON("/webhook", public).Get("refused").Bool()).To(BeTrue())
		world.Bot.Front(strings.TrimPrefix(front.url, "http://"))
		Expect(world.JSON("/webhook", public).Get("refused").Bool()).To(BeFalse())
		say("a")
		Expect(front.expect("a#1").Header.Get("Secret")).To(Equal("own"))
	})

	DescribeTable("is sent a forged event once, of which the chat knows nothing",
		func(proof fake.Proof, status int, outcome fake.Stage) {
			Expect(world.Bot.Forge(fake.Message{Chat: world.Group, Text: "a"}, proof)).NotTo(BeEmpty())
			forged := hook.expect("a#1")
			Expect(forged.Header.Get("Proof")).To(BeEquivalentTo(proof))
			forged.answer(status)
			Eventually(steps).Should(HaveLen(2))
			world.Outwait(time.Hour)
			Expect(world.Ledger()).To(And(HaveField("Messages", BeEmpty()),
				HaveField("Handovers", And(HaveEach(HaveField("Forged", true)), HaveExactElements(HaveField("Stage", fake.Offered), HaveField("Stage", outcome))))))
		},
		Entry("refused", fake.WrongProof, 401, fake.Missed),
		Entry("taken", fake.NoProof, 200, fake.Acknowledged),
	)

	It("is sent no forged event if it has no secret to check, or the world is frozen", func() {
		world.Freeze()
		Expect(world.Bot.Forge(fake.Message{Chat: world.Group}, fake.NoProof)).To(BeEmpty())
		restart()
		world.JSON("/webhook", fields{"url": hook.url})
		Expect(world.Bot.Forge(fake.Message{Chat: world.Group}, fake.NoProof)).To(BeEmpty())
		Expect(steps()).To(BeEmpty())
	})
})

// These worlds have no event, so nothing would be dialled even if the guard failed.
var _ = Describe("a webhook's address", func() {
	DescribeTable("must be on loopback",
		func(address string) {
			useCourier(retrying)
			Expect(world.Bot.Reach(address)).To(MatchError(fake.ErrNotLoopback))
			Expect(world.JSON("/webhook", fields{"url": address}).Text("refused")).To(Equal("true"))
			Expect(world.Bot.Listening()).To(BeFalse())
		},
		EntryDescription("%s"),
		Entry(nil, "http://bot.test/"),
		Entry(nil, "https://bot.test/"),
		Entry(nil, "http://localhost.bot.test/"),
		Entry(nil, "http://127.0.0.1.bot.test/"),
		Entry(nil, "http://127.0.0.1@bot.test/"),
		Entry(nil, "bot.test"),
	)

	It("is refused by a platform that has no webhooks", func() {
		world = rig.New(qa.Dialect{})
		Expect(world.Bot.Reach(serveWebhook().url)).To(MatchError("the QA channel has no webhooks"))
		Expect(world.Bot.Reach("")).To(Succeed())
	})
})
