package telegram_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func say(texts ...string) (lastID string) {
	for _, text := range texts {
		lastID = world.Say(fake.Message{Chat: world.Group, Text: text})
	}
	return lastID
}

func polled(given fields) string {
	GinkgoHelper()
	return call("getUpdates", given).Get("result.#.message.text").Raw
}

func firstUpdateID() int64 { return call("getUpdates", nil).Get("result.0.update_id").Int() }

// longPoll returns once the poll waits, if it is the bot's first.
func longPoll() <-chan rig.Answer {
	answered, w, address := make(chan rig.Answer, 1), world, path("getUpdates")+"?timeout=50"
	go func() {
		answer, _ := w.Try(address, "", nil)
		answered <- answer
	}()
	Eventually(world.Bot.Listening).Should(BeTrue())
	return answered
}

var _ = Describe("getUpdates", func() {
	It("offers an update until an offset passes it", func() {
		say("a", "b", "c")
		first := firstUpdateID()
		Expect(first).To(BeNumerically(">", 2_000_000))
		Expect(polled(fields{"offset": first, "limit": 2})).To(Equal(`["a","b"]`))
		Expect(polled(fields{"offset": first + 2})).To(Equal(`["c"]`))
		Expect(polled(nil)).To(Equal(`["c"]`))
	})

	It("ignores an offset far past the end, and counts a negative one from it", func() {
		say("a", "b", "c")
		Expect(polled(fields{"offset": firstUpdateID() + 14})).To(Equal(`["a","b","c"]`))
		Expect(polled(fields{"offset": -5})).To(Equal(`["a","b","c"]`))
		Expect(polled(fields{"offset": -1})).To(Equal(`["c"]`))
		Expect(polled(nil)).To(Equal(`["c"]`))
	})

	It("waits for a message without holding up a send", func() {
		answered := longPoll()
		Expect(call("sendMessage", fields{"text": "own"}).Status).To(Equal(200))
		say("a")
		Eventually(answered).Should(Receive(HaveField("Body", And(ContainSubstring(`"text":"a"`), Not(ContainSubstring("own"))))))
	})

	It("gives the conflict to the older of two polls", func() {
		older := longPoll()
		newer := longPoll()
		Eventually(older).Should(Receive(And(HaveField("Status", 409), HaveField("Body", ContainSubstring("other getUpdates")))))
		say("a")
		Eventually(newer).Should(Receive(HaveField("Status", 200)))
	})

	It("tells of an edit as an update of its own, while allowed_updates lets it", func() {
		id := say("a")
		world.Reword(world.Group, id, "b")
		call("getUpdates", fields{"allowed_updates": []string{"message"}})
		call("getUpdates", nil)
		world.Reword(world.Group, id, "c")
		world.Remove(world.Group, id)
		updates := call("getUpdates", nil)
		Expect(updates.Get("[result.#,result.0.message.text,result.1.edited_message.text]").Raw).To(Equal(`[2,"a","b"]`))
		Expect(updates.Text("result.1.edited_message.message_id")).To(Equal(id))
		Expect(updates.Get("result.1.edited_message.edit_date").Int()).To(BeNumerically(">", 0))
	})

	It("tells of another bot's message only a bot that hears bots", func() {
		other := world.AddAccount()
		call("getUpdates", nil)
		world.Say(fake.Message{Chat: world.Group, Text: "unheard", FromBot: true, Sender: other.UserID})
		world.Bot.HearBots()
		world.JSON("/bot"+other.Token+"/sendMessage", fields{"chat_id": world.Group, "text": "heard"})
		Expect(call("getUpdates", nil).Get("result.#.message.[text,from.is_bot]").Raw).To(Equal(`[["heard",true]]`))
	})

	It("marks mentions and commands in UTF-16 units, and names the topic", func() {
		topic := world.Say(fake.Message{Chat: world.Forum, Text: "topic", OpensThread: true})
		world.Say(fake.Message{Chat: world.Forum, Thread: topic, Text: "😀 /go a@b.example", Mentions: []string{world.Bot.UserID}})
		name := "@" + call("getMe", nil).Text("result.username")
		message := call("getUpdates", nil).Get("result.1.message")
		Expect(message.Get("text").Str).To(Equal(name + " 😀 /go a@b.example"))
		Expect(message.Get("entities").Value()).To(HaveExactElements(
			fields{"type": "mention", "offset": 0.0, "length": float64(len(name))},
			fields{"type": "bot_command", "offset": float64(len(name) + 4), "length": 3.0},
		))
		Expect(message.Get("[message_thread_id,is_topic_message,reply_to_message.message_id]").Raw).To(Equal("[" + topic + ",true," + topic + "]"))
	})

	It("gives the direct chat the human's id", func() {
		world.Say(fake.Message{Chat: world.Direct, Text: "a"})
		updates := call("getUpdates", nil)
		Expect(updates.Text("result.0.message.chat.id")).To(And(Equal(world.Direct), Equal(updates.Text("result.0.message.from.id"))))
	})
})

var _ = Describe("a webhook", func() {
	type push struct{ Text, Secret string }
	var (
		url      string
		pushes   chan push
		statuses chan int
	)
	BeforeEach(func() {
		got, answers := make(chan push, 10), make(chan int, 10)
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got <- push{gjson.GetBytes(body, "message.text").Str, r.Header.Get("X-Telegram-Bot-Api-Secret-Token")}
			if len(answers) > 0 {
				w.WriteHeader(<-answers)
			}
		}))
		DeferCleanup(receiver.Close)
		url, pushes, statuses = receiver.URL, got, answers
	})

	It("is pushed a chat's updates in order, each until it answers 2xx", func() {
		statuses <- 500
		statuses <- 500
		say("a", "b")
		call("setWebhook", fields{"url": url, "secret_token": "s3cret"})
		Eventually(func() int { world.Skip(time.Second); return len(pushes) }).Should(Equal(4))
		for _, text := range []string{"a", "a", "a", "b"} {
			Expect(pushes).To(Receive(Equal(push{text, "s3cret"})))
		}
	})

	It("shuts out polls until it is deleted", func() {
		waiting := longPoll()
		call("setWebhook", fields{"url": url})
		Eventually(waiting).Should(Receive(HaveField("Body", ContainSubstring("terminated by setWebhook"))))
		Expect(call("getUpdates", nil).Status).To(Equal(409))
		Expect(call("getWebhookInfo", nil).Text("result.url")).To(Equal(url))
		call("deleteWebhook", nil)
		Expect(call("getUpdates", nil).Status).To(Equal(200))
	})

	It("drops pending updates on request", func() {
		say("old")
		Expect(call("getWebhookInfo", nil).Text("result.pending_update_count")).To(Equal("1"))
		call("setWebhook", fields{"url": url, "drop_pending_updates": true})
		say("new")
		Eventually(pushes).Should(Receive(Equal(push{Text: "new"})))
	})

	It("is proved by the connection's secret when it is set from outside, which a forger lacks", func() {
		Expect(world.Bot.Reach(url)).To(Succeed())
		secret := world.Bot.Settings()["webhookSecret"]
		say("a")
		Eventually(pushes).Should(Receive(Equal(push{"a", secret})))
		world.Bot.Forge(fake.Message{Chat: world.Group, Text: "b"}, fake.WrongProof)
		Eventually(pushes).Should(Receive(HaveField("Secret", Not(BeElementOf("", secret)))))
		world.Bot.Forge(fake.Message{Chat: world.Group, Text: "c"}, fake.NoProof)
		Eventually(pushes).Should(Receive(Equal(push{Text: "c"})))
	})

	It("needs a URL and a secret that are well formed", func() {
		expectBadRequest(call("setWebhook", fields{"url": "no url"}), "bad webhook")
		expectBadRequest(call("setWebhook", fields{"url": url, "secret_token": "a b"}), "secret token contains")
	})
})
