package mattermost_test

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

var _ = Describe("the socket", func() {
	dial := func(ctx context.Context, query string, header http.Header) *websocket.Conn {
		GinkgoHelper()
		conn, _, err := websocket.Dial(ctx, world.URL()+"/api/v4/websocket"+query, &websocket.DialOptions{HTTPHeader: header})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = conn.CloseNow() })
		return conn
	}
	next := func(ctx context.Context, conn *websocket.Conn) gjson.Result {
		GinkgoHelper()
		_, frame, err := conn.Read(ctx)
		Expect(err).NotTo(HaveOccurred())
		return gjson.ParseBytes(frame)
	}
	challenged := func(ctx context.Context, token string) *websocket.Conn {
		GinkgoHelper()
		conn := dial(ctx, "", nil)
		Expect(conn.Write(ctx, websocket.MessageText, fake.Encode(fields{"seq": 7, "action": "authentication_challenge", "data": fields{"token": token}}))).To(Succeed())
		return conn
	}

	It("takes a token in a frame, and then gives posts and mentions as JSON inside strings", func(ctx SpecContext) {
		conn := challenged(ctx, world.Bot.Token)
		Expect(next(ctx, conn).Raw).To(MatchJSON(`{"status": "OK", "seq_reply": 7}`))
		Expect(next(ctx, conn).Get("event").Str).To(Equal("hello"))
		world.Say(fake.Message{Chat: world.Group, Text: "hi", Mentions: []string{world.Bot.UserID}})
		data := next(ctx, conn).Get("data")
		Expect(gjson.Get(data.Get("post").Str, "message").Str).To(Equal("@" + call("GET", "users/me", nil).Text("username") + " hi"))
		Expect(data.Get("mentions").Str).To(Equal(`["` + world.Bot.UserID + `"]`))
	}, SpecTimeout(time.Minute))

	It("hangs up on a wrong token", func(ctx SpecContext) {
		Expect(challenged(ctx, "wrong").Read(ctx)).Error().To(HaveOccurred())
	}, SpecTimeout(time.Minute))

	It("replays only to a connection that resumes", func(ctx SpecContext) {
		conn := dial(ctx, "", asBot())
		id := next(ctx, conn).Get("data.connection_id").Str
		Expect(conn.CloseNow()).To(Succeed())
		say("missed")

		replayed := next(ctx, dial(ctx, "?sequence_number=1&connection_id="+id, asBot()))
		Expect([]string{replayed.Get("event").Str, replayed.Get("seq").Raw}).To(Equal([]string{"posted", "1"}))

		fresh := dial(ctx, "", asBot())
		Expect(next(ctx, fresh).Get("data.connection_id").Str).NotTo(Equal(id))
		say("new")
		Expect(next(ctx, fresh).Get("data.post").Str).To(ContainSubstring(`"new"`))
	}, SpecTimeout(time.Minute))
})
