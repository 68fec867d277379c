package matchers_test

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	fake "github.com/conform/conform/fakeplatforms"
	. "github.com/conform/conform/fakeplatforms/matchers"
	"github.com/conform/conform/fakeplatforms/telegram"
)

func TestMatchers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "matchers")
}

var _ = Describe("A ledger", func() {
	ledger := fake.Ledger{
		Messages: []fake.Message{
			{ID: "m1", Chat: "a", Text: "ping"},
			{ID: "m2", Chat: "a", Text: "draft", FromBot: true, Deleted: true},
			{ID: "m3", Chat: "a", Text: "pong", FromBot: true, ReplyTo: "m1"},
			{ID: "m4", Chat: "b", Text: "pong", FromBot: true},
			{ID: "m5", Chat: "b", Text: "bye", FromBot: true, Files: []fake.File{{Name: "a.png"}}},
		},
		Requests: []fake.Request{
			{Effect: fake.Post, Endpoint: "post", Chat: "a", Applied: true},
			{Effect: fake.Delete, Endpoint: "delete", Chat: "a", Applied: true},
			{Effect: fake.Post, Endpoint: "post", Chat: "b", Early: true, Refusal: &fake.Refusal{Name: "flood"}},
		},
	}

	DescribeTable("tells apart",
		func(holds, fails types.GomegaMatcher) {
			Expect(ledger).To(holds)
			Expect(ledger).NotTo(fails)
		},
		Entry("the order of messages", ShowExactly("pong", HavePrefix("po"), "bye"), ShowExactly("bye", "pong", "pong")),
		Entry("one copy and two", ShowOnce("bye"), ShowOnce("pong")),
		Entry("one copy and none", ShowOnce(HavePrefix("b")), ShowOnce("hello")),
		Entry("a bot's message and a human's", Show("pong"), Show("ping")),
		Entry("a message that shows and a deleted one", Show("bye"), Show("draft")),
		Entry("a message's fields", ShowMessage(HaveField("ReplyTo", "m1")), ShowMessage(HaveField("ReplyTo", "m2"))),
		Entry("an empty chat and another", InChat("c", ShowExactly()), InChat("a", ShowExactly())),
		Entry("requests by their effect", HaveRequests(fake.Post, 2), HaveRequests(fake.Delete, 2)),
		Entry("a request that waited and an early one", InChat("a", RespectRateLimits()), InChat("b", RespectRateLimits())),
	)

	It("is printed after what was expected of it", func() {
		Expect(InterceptGomegaFailure(func() { Expect(ledger).NotTo(InChat("b", Show("bye"))) })).To(MatchError(`In chat b:
Expected the platform not to show
    "bye"
The bots' messages that show (2):
    "pong" as m4 in chat b
    "bye" as m5 in chat b, with the file "a.png"
The requests (1):
    post "post", before a rate limit's wait was over, refused as flood`))
	})

	It("cannot be stood in for, even under a negation", func() {
		for _, matcher := range []types.GomegaMatcher{Show("pong"), InChat("a", Show("pong"))} {
			Expect(InterceptGomegaFailure(func() { Expect(ledger.Messages).NotTo(matcher) })).To(MatchError(ContainSubstring("takes a *fakeplatforms.World")))
		}
	})
})

var _ = Describe("A world", func() {
	It("is read anew by Eventually, and shows a client that does not wait", func() {
		server, err := fake.Listen(telegram.Dialect{}, 0)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Close)
		world := server.NewWorld()
		DeferCleanup(world.Close)
		bot, chat := world.AddAccount(), world.AddChat(fake.Direct)
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: time.Hour})

		go sendWithRetry(world.URL(), bot.Token, chat, "pong")

		Eventually(world, time.Minute).Should(HaveRequests(fake.Post, 2))
		Expect(world).To(And(ShowExactly(), Not(RespectRateLimits())))
	})
})
