package zalo_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func call(method string, body fields) rig.Answer {
	GinkgoHelper()
	return world.JSON("/bot"+world.Bot.Token+"/"+method, body)
}

var _ = Describe("a send", func() {
	It("is refused past 2,000 characters, under HTTP 200", func() {
		Expect(call("sendMessage", fields{"chat_id": world.Direct, "text": strings.Repeat("é", 2000)}).Text("result.message_id")).To(MatchRegexp(`^[0-9a-f]{20}$`))
		refused := call("sendMessage", fields{"chat_id": world.Direct, "text": strings.Repeat("é", 2001)})
		Expect(refused).To(And(HaveField("Status", 200), HaveField("Body", MatchJSON(`{"ok": false, "error_code": 400, "description": "Bad request"}`))))
		Expect(world.Ledger().Messages).To(HaveLen(1))
	})

	It("takes a photo only from a URL that holds one", func() {
		Expect(call("sendPhoto", fields{"chat_id": world.Direct, "photo": "cat.png"}).Text("error_code")).To(Equal("400"))
		call("sendPhoto", fields{"chat_id": world.Direct, "caption": "a cat", "photo": world.Host(fake.File{Name: "cat.png", MimeType: "image/png"})})
		Expect(world.LastMessage()).To(And(HaveField("Text", "a cat"), HaveField("Forms", fake.FormImage)))
	})
})

var _ = Describe("a poll", func() {
	poll := func() rig.Answer { return call("getUpdates", fields{"timeout": "0"}) }

	It("gives one update, once, and then an error", func() {
		world.Say(fake.Message{Chat: world.Direct, Text: "one"})
		world.Say(fake.Message{Chat: world.Direct, Text: "two"})
		Expect([]string{poll().Text("result.message.text"), poll().Text("result.message.text"), poll().Text("error_code")}).To(Equal([]string{"one", "two", "408"}))
	})

	It("gives only what mentions the bot in a group", func() {
		world.Say(fake.Message{Chat: world.Group, Text: "chatter"})
		id := world.Say(fake.Message{Chat: world.Group, Text: "hi", Mentions: []string{world.Bot.UserID}})
		Expect(poll().Text("result.message.message_id")).To(Equal(id))
	})

	It("is refused while there is a webhook", func() {
		Expect(call("getWebhookInfo", fields{}).Status).To(Equal(404))
		call("setWebhook", fields{"url": world.URL() + "/hook", "secret_token": "long enough"})
		Expect(poll().Text("error_code")).To(Equal("400"))
		call("deleteWebhook", fields{})
		Expect(poll().Text("error_code")).To(Equal("408"))
	})
})
