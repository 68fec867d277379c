package nostr

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("an event", func() {
	It("is stored once under its id, and shown decrypted", func() {
		asked := say("Well?")
		e := message("Yes", func(e *event) { e.Tags = append(e.Tags, []string{"e", asked}) })
		Expect(bot.ask("EVENT", e).Value()).To(HaveExactElements("OK", e.ID, true, ""))
		Expect(bot.ask("EVENT", e).Value()).To(HaveExactElements("OK", e.ID, true, HavePrefix("duplicate:")))
		Expect(world.Ledger().Messages[1:]).To(ConsistOf(And(HaveField("ID", e.ID), HaveField("Text", "Yes"), HaveField("ReplyTo", asked))))
	})

	It("is accepted, and of no use to the human, if it is not encrypted for them", func() {
		Expect(bot.ask("EVENT", message("", func(e *event) { e.Content = "in the clear" })).Get("2").Value()).To(BeTrue())
		Expect(bot.ask("EVENT", message("astray", func(e *event) { e.Tags[0][1] = e.PubKey })).Get("2").Value()).To(BeTrue())
		Expect(world.Ledger().Messages).To(ConsistOf(HaveField("Text", unreadable)))
	})

	It("is signed and encrypted for each human apart, and dated no earlier than another's", func() {
		say("one")
		say("two")
		latest, second := world.LastMessage().Native.(*event), world.AddChat(fake.Direct)
		world.Say(fake.Message{Chat: second, Text: "three"})
		said := world.LastMessage().Native.(*event).signed()
		Expect(said.check()).To(BeNil())
		Expect(said).To(And(HaveField("PubKey", second), HaveField("CreatedAt", BeNumerically(">=", latest.CreatedAt))))
		bot.ask("EVENT", message("", func(e *event) {
			e.Tags[0][1], e.Content = second, encrypt("Yes", sharedKey(world.Bot, second), digest())
		}))
		Expect(world.LastMessage()).To(And(HaveField("Chat", second), HaveField("Text", "Yes")))
	})

	It("holds the profile's longest text, and not its overflow", func() {
		Expect(bot.ask("EVENT", message(strings.Repeat("a", profile.TextLimit))).Get("3").Str).To(BeEmpty())
		Expect(bot.ask("EVENT", message(strings.Repeat("a", profile.TextOverflow))).Get("3").Str).To(Equal("invalid: event too large"))
	})

	DescribeTable("is refused", func(change func(*event), reason string) {
		e := message("hi", change)
		Expect(bot.ask("EVENT", e).Value()).To(HaveExactElements("OK", e.ID, false, HavePrefix(reason)))
		Expect(world.Ledger().Messages).To(BeEmpty())
	},
		Entry("under another's signature", func(e *event) { e.signer = keyFrom(0) }, "invalid: bad signature"),
		Entry("from another key", func(e *event) { e.signer, e.PubKey = keyFrom(0), publicOf(keyFrom(0)) }, "restricted:"),
		Entry("with a date in milliseconds", func(e *event) { e.CreatedAt *= 1000 }, "invalid: created_at too late"),
	)

	It("is a gap if it is of a kind that the fake lacks", func() {
		bot.ask("EVENT", message("hi", func(e *event) { e.Kind = 1059 }))
		Expect(world.LastRequest()).To(HaveField("Gap", true))
	})
})

var _ = Describe("a subscription", func() {
	It("gives the human's events, signed and encrypted: the stored ones newest first, and then new ones", func() {
		say("one")
		say("two")
		bot.send("REQ", "s", fake.Object{"kinds": []int{4}, "#p": []string{world.Bot.UserID}})
		text := func() string {
			var e event
			Expect(json.Unmarshal([]byte(bot.next().Get("2").Raw), &e)).To(Succeed())
			Expect(e.check()).To(BeNil())
			text, _ := decrypt(e.Content, sharedKey(world.Bot, world.Direct))
			return text
		}
		Expect([]string{text(), text(), bot.next().Raw}).To(HaveExactElements("two", "one", `["EOSE","s"]`))
		Expect(world.Bot.Listening()).To(BeTrueBecause("the filter waits for direct messages"))
		say("three")
		Expect(text()).To(Equal("three"))
	})

	It("does not count as listening if it only looks an event up", func() {
		Expect(bot.ask("REQ", "s", fake.Object{"ids": []string{"00"}}).Raw).To(Equal(`["EOSE","s"]`))
		Expect(world.Bot.Listening()).To(BeFalseBecause("no new message has that id"))
	})
})
