package slack_test

import (
	"context"
	"encoding/json"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

var origin = json.RawMessage(`{"event_type":"notice","event_payload":{"k":1}}`)

func callAsApp(method string) rig.Answer {
	GinkgoHelper()
	defer func(token string) { world.Bot.Token = token }(world.Bot.Token)
	world.Bot.Token = world.Bot.Settings()["appToken"]
	return call(method, nil)
}

var _ = Describe("an app token", func() {
	It("opens sockets and nothing else, and no other token opens one", func() {
		expectError(call("apps.connections.open", nil), "not_allowed_token_type")
		expectError(callAsApp("chat.postMessage"), "not_allowed_token_type")
		Expect(callAsApp("apps.connections.open").Text("url")).To(And(HavePrefix("ws://"), Not(ContainSubstring(world.Bot.Secret))))
		Expect(world.Bot.Settings()["appToken"]).To(And(HavePrefix("xapp-"), ContainSubstring(world.Bot.Secret)))
		Expect(world.JSON("/link/?ticket=wrong", nil).Status).To(Equal(404))
	})
})

var _ = Describe("Socket Mode", func() {
	var conn *websocket.Conn
	var ctx context.Context
	next := func() gjson.Result {
		GinkgoHelper()
		_, frame, err := conn.Read(ctx)
		Expect(err).NotTo(HaveOccurred())
		return gjson.ParseBytes(frame)
	}
	// nextEvent gives those of the listed fields that the event has.
	nextEvent := func(paths string) any { return next().Get("payload.event.[" + paths + "]").Value() }
	BeforeEach(func() {
		var cancel func()
		ctx, cancel = context.WithTimeout(context.Background(), 30*time.Second)
		DeferCleanup(cancel)
		var err error
		conn, _, err = websocket.Dial(ctx, callAsApp("apps.connections.open").Text("url"), nil)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = conn.CloseNow() })
		Expect(next().Get("type").Str).To(Equal("hello"))
	})

	It("retries an event under its id until an envelope of it is acknowledged", func() {
		world.Say(fake.Message{Chat: world.Direct, Text: "a"})
		first := next()
		Expect(first.Get("[type,retry_attempt,retry_reason,payload.type]").Raw).To(Equal(`["events_api",0,"","event_callback"]`))
		world.Outwait(3 * time.Second)
		retry := next()
		Expect(retry.Get("[retry_attempt,retry_reason]").Raw).To(Equal(`[1,"timeout"]`))
		Expect(retry.Get("payload").Raw).To(Equal(first.Get("payload").Raw))
		Expect(wsjson.Write(ctx, conn, fields{"envelope_id": "unknown"})).To(Succeed())
		Expect(wsjson.Write(ctx, conn, fields{"envelope_id": retry.Get("envelope_id").Str})).To(Succeed())
		Eventually(world.Bot.OwesAck).Should(BeFalse())
	})

	It("escapes a human's text, and names its chat and thread", func() {
		root := world.Say(fake.Message{Chat: world.Direct, Text: "a <b> & é"})
		Expect(nextEvent("type,channel,channel_type,user,bot_id,ts,thread_ts,text")).To(Equal([]any{"message", world.Direct, "im", world.Bot.Human(), root, "a &lt;b&gt; &amp; é"}))
		world.Say(fake.Message{Chat: world.Forum, Thread: root})
		Expect(nextEvent("channel_type,thread_ts")).To(Equal([]any{"channel", root}))
	})

	It("echoes a post with its metadata, which is its tag through an update", func() {
		ts := post(fields{"text": "a", "metadata": origin})
		Expect(nextEvent("user,bot_id,metadata.event_payload.k")).To(Equal([]any{world.Bot.UserID, call("auth.test", nil).Text("bot_id"), 1.0}))
		call("chat.update", fields{"ts": ts, "text": "b"})
		Expect(nextEvent("subtype,user,message.ts,message.text,previous_message.text,message.metadata.event_payload.k")).To(Equal([]any{"message_changed", ts, "b", "a", 1.0}))
		Expect(world.LastMessage().Tag).To(MatchJSON(origin))
	})

	It("announces a mention in a channel first as an app_mention, without metadata", func() {
		other := world.AddAccount().UserID
		mention := fake.Message{Chat: world.Group, Text: "a", FromBot: true, Sender: other, Mentions: []string{world.Bot.UserID}, Tag: origin}
		ts, text := world.Say(mention), "<@"+world.Bot.UserID+"> a"
		twin, message := next().Get("payload"), next().Get("payload")
		Expect(twin.Get("event.[type,ts,text,metadata]").Value()).To(Equal([]any{"app_mention", ts, text}))
		Expect(message.Get("event.[type,ts,text,metadata.event_payload.k]").Value()).To(Equal([]any{"message", ts, text, 1.0}))
		Expect(twin.Get("event_id").Str).NotTo(Equal(message.Get("event_id").Str))
		Expect(call("users.info", fields{"user": other}).Text("user.is_bot")).To(Equal("true"))
		Expect(call("bots.info", fields{"bot": message.Get("event.bot_id").Str}).Text("bot.user_id")).To(Equal(other))

		mention.Chat = world.Direct
		world.Say(mention)
		Expect(nextEvent("type")).To(Equal([]any{"message"}))
	})

	It("repeats a message under a new event id", func() {
		world.Repeat(world.Group, world.Say(fake.Message{Chat: world.Group, Text: "a"}))
		first, again := next().Get("payload"), next().Get("payload")
		Expect(again.Get("event").Raw).To(Equal(first.Get("event").Raw))
		Expect(again.Get("event_id").Str).NotTo(Equal(first.Get("event_id").Str))
	})

	It("tells of a human's edit and deletion, each with a ts of its own", func() {
		ts := world.Say(fake.Message{Chat: world.Group, Text: "a"})
		next()
		world.Reword(world.Group, ts, "b")
		world.Remove(world.Group, ts)
		Expect(nextEvent("subtype,ts,message.text,message.edited.user,previous_message.text")).To(HaveExactElements("message_changed", Not(Equal(ts)), "b", world.Bot.Human(), "a"))
		Expect(nextEvent("subtype,deleted_ts,previous_message.text")).To(Equal([]any{"message_deleted", ts, "b"}))
	})

	It("marks a shared file, and leaves out a tag that is not metadata", func() {
		world.Say(fake.Message{Chat: world.Group, Files: []fake.File{{Name: "a.txt", Data: []byte("a")}}, Tag: json.RawMessage(`{"event_type":"a","event_payload":1}`)})
		Expect(nextEvent("subtype,files.0.name,metadata")).To(Equal([]any{"file_share", "a.txt"}))
	})
})
