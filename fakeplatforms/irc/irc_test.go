package irc_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/irc"
)

var _ = Describe("the IRC server", func() {
	var world *rig.Rig
	connect := func(bot *fake.Account, capabilities ...string) *rig.Lines {
		client, lines := rig.Dial(bot.Settings()), registration(bot.Token, bot.UserID)
		if len(capabilities) > 0 {
			lines = append([]string{"CAP REQ :" + strings.Join(capabilities, " "), "CAP END"}, lines...)
		}
		Expect(exchange(client, append(lines, "JOIN "+world.Group)...)).To(ContainElement(ContainSubstring(" 366 ")))
		return client
	}
	say := func(text string) string { return "PRIVMSG " + world.Group + " :" + text }
	BeforeEach(func() { world = rig.New(irc.Dialect{}) })

	It("says nothing to a classic client's message, whose id is then withheld", func() {
		Expect(exchange(connect(world.Bot), say("\x02bold\x02 and \x0304red"))).To(BeEmpty())
		Expect(world.LastMessage()).To(And(HaveField("Text", "bold and red"), HaveField("Forms", fake.FormMarkup), HaveField("IDWithheld", true)))
	})

	It("echoes a message with its id, and relays a client's tags to those who take tags", func() {
		sender := connect(world.Bot, "message-tags", "echo-message")
		modern, classic := connect(world.AddAccount(), "message-tags"), connect(world.AddAccount())
		echo := exchange(sender, `@+reply=1;+example.test/a=b\sc;label=k `+say("hi"))
		bare := ":" + world.Bot.UserID + "!~" + world.Bot.UserID + "@conform.test " + say("hi")
		Expect(echo).To(Equal([]string{`@+example.test/a=b\sc;+reply=1;msgid=` + world.LastMessage().ID + " " + bare}))
		Expect(exchange(modern)).To(Equal(echo))
		Expect(exchange(classic)).To(Equal([]string{bare}))
		Expect(world.LastMessage()).To(And(HaveField("ReplyTo", "1"), HaveField("Tag", MatchJSON(`{"+example.test/a":"b c"}`))))
	})

	It("holds a registration until the client has ended its CAP", func() {
		client := rig.Dial(world.Bot.Settings())
		Expect(exchange(client, append([]string{"CAP LS 302"}, registration(world.Bot.Token, "a")...)...)).To(HaveExactElements(ContainSubstring("CAP * LS :echo-message")))
		Expect(exchange(client, "CAP END")).To(ContainElement(ContainSubstring(" 001 a ")))
	})

	It("shows the damage of a cut inside a character", func() {
		client := connect(world.Bot)
		exchange(client, say(strings.Repeat("é", 300)), say("x"+strings.Repeat("é", 300)))
		Expect(world.Ledger().Messages).To(ContainElement(HaveField("Text", HaveSuffix("\uFFFD"))))
	})

	It("gives a bot what is said in its channels and to its nick while it is there, and no more", func() {
		world.Say(fake.Message{Chat: world.Direct, Text: "too early"})
		client := connect(world.Bot)
		world.Say(fake.Message{Chat: world.Forum, Text: "not joined"})
		world.Say(fake.Message{Chat: world.Group, Text: "a\nb", Mentions: []string{world.Bot.UserID}})
		world.Say(fake.Message{Chat: world.Direct, Text: "c"})
		Expect(exchange(client)).To(HaveExactElements(HaveSuffix(say(world.Bot.UserID+": a b")), HaveSuffix("PRIVMSG "+world.Bot.UserID+" :c")))
	})

	It("counts a bot as listening once it is in all the channels of its settings", func() {
		client := connect(world.Bot)
		Expect(world.Bot.Listening()).To(BeFalse())
		exchange(client, "JOIN "+world.Bot.Settings()["channels"])
		Expect(world.Bot.Listening()).To(BeTrue())
	})

	It("names the target in the numeric of a fault, and records what it lacks as a gap", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.NativeError, Error: "cannot-send"})
		Expect(exchange(connect(world.Bot), say("a"), "TOPIC "+world.Group)).To(HaveExactElements(
			ContainSubstring(" 404 "+world.Bot.UserID+" "+world.Group+" :"), ContainSubstring(" 421 ")))
		Expect(world.Ledger().Messages).To(BeEmpty())
		Expect(world.Ledger().Requests).To(ContainElement(And(HaveField("Endpoint", "TOPIC"), HaveField("Gap", true))))
	})
})
