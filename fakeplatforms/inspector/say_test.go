package inspector_test

import (
	"io"
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/fakeplatforms/slack"
	"github.com/conform/conform/fakeplatforms/telegram"
)

var _ = Describe("Speaking", func() {
	It("is done by the user in the direct chat, unless the body says otherwise", func() {
		s := serve(qa.Dialect{})
		said := s.post("/messages", fields{"text": "ping"})
		event := s.botPolls(0).Get("events.0")
		Expect(event.Get("chat").Str).To(Equal(s.bot.Direct))
		Expect(event.Get("message.[id,sender,text,mentions]").Value()).To(HaveExactElements(said.Text("id"), s.bot.Bot.Human(), "ping"))
	})

	It("is done in a new direct chat by a user of its own", func() {
		s := serve(qa.Dialect{})
		added := s.post("/chats", fields{"kind": "direct"})
		said := s.post("/messages", fields{"text": "ping", "chat": added.Text("id"), "from": added.Text("user")})
		Expect(said.Text("sender")).To(And(Equal(added.Text("user")), Not(Equal(s.bot.Bot.Human()))))
	})

	It("reaches the bot from another bot, in a thread, with a mention", func() {
		s := serve(telegram.Dialect{})
		updates := "/bot" + s.bot.Bot.Token + "/getUpdates"
		s.bot.JSON(updates, fields{})
		s.post("/messages", fields{"text": "ping", "chat": "thread", "from": "bot", "mention": true})
		message := s.bot.JSON(updates, fields{}).Get("result.0.message")
		Expect(message.Get("from.id").String()).To(Equal(s.World().Accounts()[1].UserID))
		Expect(message.Get("message_thread_id").String()).To(Equal(s.Access().Targets["thread"]))
		Expect(message.Get("text").Str).To(MatchRegexp(`^@\w*` + s.bot.Bot.UserID + `\w* ping$`))
	})

	It("works for a bot, a chat and a thread that were added", func() {
		s := serve(qa.Dialect{})
		bot, chat := s.post("/bots", nil), s.post("/chats", fields{"kind": "forum"}).Text("id")
		thread := s.post("/messages", fields{"text": "Orders", "chat": chat, "opensThread": true, "from": bot.Text("id")})
		Expect(thread.Text("sender")).To(Equal(bot.Text("id")))
		s.post("/messages", fields{"text": "ping", "chat": chat, "thread": thread.Text("id"), "mentions": []string{bot.Text("id")}})
		heard := send(http.MethodPost, s.bot.URL()+"/v1/events", "{}", "Authorization", "Bearer "+bot.Text("connection.token"))
		Expect(heard.Get("events.0.message.[thread,mentions.0]").Value()).To(HaveExactElements(thread.Text("id"), bot.Text("id")))
	})

	It("puts a reply in the thread of what it answers, and in no other", func() {
		s := serve(qa.Dialect{})
		thread := s.Access().Targets["thread"]
		inside := s.post("/messages", fields{"text": "a", "chat": "thread"}).Text("id")
		outside := s.post("/messages", fields{"text": "b", "chat": "forum"}).Text("id")
		Expect(s.post("/messages", fields{"text": "c", "chat": "forum", "replyTo": inside}).Get("[thread,replyTo]").Value()).To(HaveExactElements(thread, inside))
		Expect(s.try("/messages", fields{"text": "d", "chat": "thread", "replyTo": outside})).To(beRefused(400, "is not in thread .*: leave out thread"))
		Expect(s.try("/messages", fields{"text": "e", "chat": "forum", "thread": outside})).To(beRefused(400, "has no thread .* opensThread"))
	})

	It("joins a thread that the bot started", func() {
		s := serve(qa.Dialect{})
		asked := s.post("/messages", fields{"text": "a"}).Text("id")
		s.bot.JSON("/v1/post", fields{"chat": s.bot.Direct, "thread": asked, "text": "b"})
		Expect(s.post("/messages", fields{"text": "c", "thread": asked}).Text("thread")).To(Equal(asked))
	})

	It("replies by a thread, where the platform has no other way", func() {
		s := serve(slack.Dialect{})
		asked := s.post("/messages", fields{"text": "a"}).Text("id")
		Expect(s.post("/messages", fields{"text": "b", "replyTo": asked}).Get("[thread,replyTo]").Value()).To(HaveExactElements(asked))
	})

	It("is pushed to the webhook that was registered last", func() {
		s := serve(slack.Dialect{})
		for _, text := range []string{"first", "second"} {
			pushed := make(chan []byte, 4)
			hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				pushed <- body
			}))
			DeferCleanup(hook.Close)
			Expect(s.post("/webhook", fields{"url": hook.URL}).Text("listening")).To(Equal("true"))
			s.post("/messages", fields{"text": text})
			Eventually(pushed).Should(Receive(ContainSubstring(text)))
		}
		Expect(s.try("/webhook", fields{"url": "no URL"})).To(beRefused(400, "posts only to http://127.0.0.1"))
	})
})
