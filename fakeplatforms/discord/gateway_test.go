package discord_test

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	guilds, guildMessages, directMessages, messageContent = 1, 1 << 9, 1 << 12, 1 << 15

	allIntents = guilds | guildMessages | directMessages | messageContent
)

type client struct {
	*websocket.Conn
	ctx     context.Context
	session string
}

// dial connects with no token, and reads the hello.
func dial() *client {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	DeferCleanup(cancel)
	//nolint:bodyclose // Dial owns the response.
	conn, _, err := websocket.Dial(ctx, world.Do("GET", "/api/v10/gateway", http.Header{}, nil).Text("url")+"/?v=10&encoding=json", nil)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = conn.CloseNow() })
	c := &client{Conn: conn, ctx: ctx}
	Expect(c.next("op,d.heartbeat_interval")).To(Equal("[10,41250]"))
	return c
}

func (c *client) send(op int, data any) *client {
	GinkgoHelper()
	Expect(c.Write(c.ctx, websocket.MessageText, encode(fields{"op": op, "d": data}))).To(Succeed())
	return c
}

func (c *client) frame() gjson.Result {
	GinkgoHelper()
	_, frame, err := c.Read(c.ctx)
	Expect(err).NotTo(HaveOccurred())
	return gjson.ParseBytes(frame)
}

// next gives those paths of the next frame, as a JSON array.
func (c *client) next(paths string) string {
	GinkgoHelper()
	return c.frame().Get("[" + paths + "]").Raw
}

func (c *client) closeCode() int {
	_, _, err := c.Read(c.ctx)
	return int(websocket.CloseStatus(err))
}

func identify(intents int) *client {
	GinkgoHelper()
	c := dial().send(2, fields{"token": "Bot " + world.Bot.Token, "intents": intents})
	ready := c.frame()
	Expect(ready.Get("[s,t,d.user.id]").Value()).To(HaveExactElements(1.0, "READY", world.Bot.UserID))
	c.session = ready.Get("d.session_id").Str
	if intents&guilds != 0 {
		Expect(c.next("s,t,d.channels.#")).To(Equal(`[2,"GUILD_CREATE",2]`))
	}
	return c
}

func (c *client) resume(seq int) *client {
	GinkgoHelper()
	return dial().send(6, fields{"token": world.Bot.Token, "session_id": c.session, "seq": seq})
}

func (c *client) drop() {
	GinkgoHelper()
	Expect(c.CloseNow()).To(Succeed())
	Eventually(world.Bot.Listening).Should(BeFalse())
}

var _ = Describe("the gateway", func() {
	const summary = "s,t,d.content"

	It("tells of posts, edits, repeats and deletes, a bot's own too", func() {
		c := identify(allIntents)
		id := world.Say(fake.Message{Chat: world.Group, Text: "a < b", Mentions: []string{world.Bot.UserID}})
		Expect(c.frame().Get("[s,d.content,d.mentions.0.id,d.guild_id]").Value()).
			To(HaveExactElements(3.0, "<@"+world.Bot.UserID+"> a < b", world.Bot.UserID, world.Bot.Settings()["guildId"]))
		world.Reword(world.Group, id, "c")
		Expect(c.frame().Get("[t,d.content,d.edited_timestamp]").Value()).To(HaveExactElements("MESSAGE_UPDATE", HaveSuffix("> c"), HavePrefix("20")))
		world.Repeat(world.Group, id)
		world.Remove(world.Group, id)
		Expect(c.next("s,t,d.id")).To(Equal(`[5,"MESSAGE_CREATE","` + id + `"]`))
		Expect(c.next("s,t,d.id")).To(Equal(`[6,"MESSAGE_DELETE","` + id + `"]`))
		post(world.Direct, fields{"content": "hi", "nonce": "n"})
		Expect(c.next("s,d.author.bot,d.nonce,d.guild_id")).To(Equal(`[7,true,"n"]`))
		Expect(c.send(1, 7).next("op")).To(Equal("[11]"))
	})

	It("tells of a thread before a message in it, whose channel is the thread", func() {
		root := say(world.Forum, "topic")
		c := identify(allIntents)
		world.Say(fake.Message{Chat: world.Forum, Thread: root, Text: "inside"})
		Expect(c.frame().Get("[t,d.id,d.parent_id]").Value()).To(HaveExactElements("THREAD_CREATE", root, world.Forum))
		Expect(c.frame().Get("[t,d.channel_id]").Value()).To(HaveExactElements("MESSAGE_CREATE", root))
	})

	It("sends only what the intents ask for", func() {
		c := identify(guildMessages)
		say(world.Direct, "unheard")
		say(world.Group, "unread")
		world.Say(fake.Message{Chat: world.Group, Text: "read", Mentions: []string{world.Bot.UserID}})
		Expect(c.next(summary)).To(Equal(`[2,"MESSAGE_CREATE",""]`))
		Expect(c.frame().Get("d.content").Str).To(HaveSuffix("read"))
	})

	It("replays what follows seq under the same numbers, and then says RESUMED", func() {
		c := identify(allIntents)
		say(world.Group, "a")
		say(world.Group, "b")
		c.drop()
		say(world.Group, "c")
		again := c.resume(3)
		Expect([]string{again.next(summary), again.next(summary), again.next(summary)}).
			To(HaveExactElements(`[4,"MESSAGE_CREATE","b"]`, `[5,"MESSAGE_CREATE","c"]`, `[6,"RESUMED"]`))
		say(world.Group, "d")
		Expect(c.resume(6).next(summary)).To(Equal(`[7,"MESSAGE_CREATE","d"]`))
	})

	It("does not say RESUMED after a replay that a crash has cut short", func() {
		c := identify(allIntents)
		c.drop()
		say(world.Group, "a")
		world.InterceptHandovers(func(fake.Handover) fake.Fault { return fake.Fault{Kind: fake.FreezeBefore} })
		c.resume(2)
		Eventually(func() []fake.Handover { return world.Ledger().Handovers }).Should(HaveLen(1))
		world.Server.CutConnections()
		world.InterceptHandovers(nil)
		world.Thaw()
		again := c.resume(2)
		Expect([]string{again.next(summary), again.next(summary)}).To(HaveExactElements(`[3,"MESSAGE_CREATE","a"]`, `[4,"RESUMED"]`))
	})

	It("replays nothing to a new session", func() {
		identify(allIntents).drop()
		say(world.Group, "missed")
		c := identify(allIntents)
		say(world.Group, "new")
		Expect(c.next(summary)).To(Equal(`[3,"MESSAGE_CREATE","new"]`))
	})

	DescribeTable("calls a session invalid, and lets the client identify",
		func(end func(*client)) {
			c := identify(allIntents)
			end(c)
			Eventually(world.Bot.Listening).Should(BeFalse())
			again := c.resume(2)
			Expect(again.next("op,d")).To(Equal("[9,false]"))
			Expect(again.send(2, fields{"token": world.Bot.Token, "intents": 0}).next("t")).To(Equal(`["READY"]`))
		},
		Entry("after a close with 1000", func(c *client) { Expect(c.Close(websocket.StatusNormalClosure, "")).To(Succeed()) }),
		Entry("after a close with 1001", func(c *client) { Expect(c.Close(websocket.StatusGoingAway, "")).To(Succeed()) }),
		Entry("three minutes after a crash", func(*client) {
			world.Freeze()
			world.Server.CutConnections()
			world.Skip(3 * time.Minute)
			world.Thaw()
		}),
	)

	It("closes with the code for what is wrong", func() {
		login := fields{"token": world.Bot.Token, "intents": 0}
		Expect(dial().send(99, nil).closeCode()).To(Equal(4001))
		Expect(dial().send(3, fields{}).closeCode()).To(Equal(4003))
		Expect(dial().send(2, fields{"token": "wrong", "intents": 0}).closeCode()).To(Equal(4004))
		Expect(identify(0).send(2, login).closeCode()).To(Equal(4005))
		Expect(identify(0).resume(9).closeCode()).To(Equal(4007))
		Expect(dial().send(2, fields{"token": world.Bot.Token}).closeCode()).To(Equal(4013))
	})
})
