package discordadapter_test

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/discord/discordadapter"
	"github.com/conform/conform/adapters/units"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/discord"
	"github.com/conform/conform/lifecycle"
)

// inbox is a gateway that keeps what it is passed.
type inbox struct {
	lifecycle.Gateway
	events chan lifecycle.Event
}

func (i inbox) Inbound(_ context.Context, event lifecycle.Event) (lifecycle.Outcome, error) {
	i.events <- event
	return lifecycle.Dispatched, nil
}

var _ = Describe("the adapter", func() {
	var (
		world   *fake.World
		account lifecycle.Account
		room    lifecycle.Target
		sends   int
	)
	ctx := context.Background()

	BeforeEach(func() {
		server, err := fake.Listen(discord.Dialect{}, 0)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Close)
		world = server.NewWorld()
		account = lifecycle.Account{Connection: world.AddAccount().Settings(), StateDir: GinkgoT().TempDir()}
		room = lifecycle.Target{Kind: lifecycle.TargetChannel, ID: world.AddChat(fake.Forum)}
	})

	open := func() lifecycle.Adapter {
		GinkgoHelper()
		adapter, err := discordadapter.Channel{}.Open(ctx, account)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(adapter.Close)
		return adapter
	}
	last := func() fake.Message { all := world.Ledger().Messages; return all[len(all)-1] }
	shown := func() string { return strings.NewReplacer("\u200b", "", "\ufeff", "").Replace(last().Text) }
	send := func(to lifecycle.Target, payload lifecycle.Payload) lifecycle.Part {
		GinkgoHelper()
		sends++
		parts, err := units.Deliver(ctx, open(), lifecycle.DeliverRequest{
			Message: lifecycle.Message{Target: to, Payloads: []lifecycle.Payload{payload}}, IdempotencyKey: strconv.Itoa(sends),
		})
		Expect(err).NotTo(HaveOccurred())
		return parts[0]
	}

	It("shows plain text as typed, whatever markup it holds", func() {
		pieces := []string{"*", "**", "_", "__", "~~", "||", "`", "```", `\`, "\n", " ", "> ", "# ", "- ", "-# ", "1. ", "[", "](", ")", "a", "<@1>", "@here", "https://a.test/_b"}
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			text := "x"
			for range 12 {
				text += pieces[random.IntN(len(pieces))]
			}
			send(room, lifecycle.Payload{Text: text})
			Expect(shown()).To(Equal(strings.TrimSpace(text)))
			Expect(last()).To(HaveField("MassMention", false))
		}
	})

	DescribeTable("shows markdown without its markup",
		func(source, want string) {
			send(room, lifecycle.Payload{Text: source, Format: lifecycle.Markdown})
			Expect(shown()).To(Equal(want))
		},
		Entry("in styles that touch", "**a*b*c**~~d~~ *e \\* f*", "abcd e * f"),
		Entry("in code that holds backticks", "`` a`b ``\n\n````\n```go\n````", "a`b\n\n```go"),
		Entry("in a quote", "> a\n> # b\n> ```\n> c\n> ```\n\nd", "a\n\nb\n\nc\n\nd"),
		Entry("in links", "[a \\[1\\]](https://a.test/x_(y)) [b](mailto:b@a.test)", "a [1] b (mailto:b@a.test)"),
	)

	It("takes a thread's own id as the target", func() {
		thread := world.Say(fake.Message{Chat: room.ID, Text: "Orders", OpensThread: true})
		target := lifecycle.Target{Kind: lifecycle.TargetThread, ID: thread}
		part := send(target, lifecycle.Payload{Text: "hi"})
		Expect(part.ThreadID).To(Equal(thread))
		Expect(open().Delete(ctx, lifecycle.DeleteRequest{Target: target, Part: part})).To(Succeed())
		Expect(last()).To(And(HaveField("Chat", room.ID), HaveField("Thread", thread), HaveField("Deleted", true)))
	})

	It("resumes after a restart, with what was written in a thread meanwhile", func() {
		events := make(chan lifecycle.Event, 1)
		account.Receive, account.Gateway = true, inbox{events: events}
		thread := world.Say(fake.Message{Chat: room.ID, Text: "Orders", OpensThread: true})
		Expect(open().Close(ctx)).To(Succeed())
		id := world.Say(fake.Message{Chat: room.ID, Thread: thread, Text: "hi", Mentions: []string{account.Connection["botUserId"]}})

		open()
		Eventually(events).WithTimeout(10 * time.Second).Should(Receive(And(
			HaveField("Message.ID", id), HaveField("Mentioned", true),
			HaveField("Message.Target.ID", room.ID), HaveField("Message.Target.ThreadID", thread),
		)))
	})
})
