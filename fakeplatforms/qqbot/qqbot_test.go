package qqbot_test

import (
	"context"
	"maps"
	"net/http"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func call(method, path string, body fields) rig.Answer {
	GinkgoHelper()
	return world.Do(method, path, http.Header{"Authorization": {"QQBot " + world.Bot.Token}, "Content-Type": {"application/json"}}, fake.Encode(body))
}

func ask(chat string) string { return world.Say(fake.Message{Chat: chat, Text: "ping"}) }

var _ = Describe("a token", func() {
	It("is given for the secret, which is itself no token", func() {
		issued := world.JSON("/app/getAppAccessToken", fields{"appId": world.Bot.UserID, "clientSecret": world.Bot.ClientSecret})
		Expect(issued.Body).To(MatchJSON(`{"access_token": "` + world.Bot.Token + `", "expires_in": "7200"}`))
		Expect(world.Do("GET", "/gateway", http.Header{"Authorization": {"QQBot " + world.Bot.ClientSecret}}, nil).Status).To(Equal(401))
	})
})

var _ = Describe("a passive reply", func() {
	reply := func(id string, seq int) rig.Answer {
		return call("POST", "/v2/groups/"+world.Group+"/messages", fields{"content": "pong", "msg_id": id, "msg_seq": seq})
	}

	It("fails, and posts nothing, when its msg_seq comes again", func() {
		id := ask(world.Group)
		Expect(reply(id, 1).Text("id")).To(HavePrefix("ROBOT1.0_"))
		Expect(reply(id, 1).Text("code")).To(Equal("40054005"))
		Expect(world.Ledger().Messages).To(HaveLen(2))
	})

	It("is allowed five times, and in a group for five minutes from its question", func() {
		world.Skip(time.Hour)
		id := ask(world.Group)
		for seq := range 5 {
			Expect(reply(id, seq+1).Status).To(Equal(200))
		}
		Expect(reply(id, 6).Text("code")).To(Equal("40034128"))
		world.Skip(6 * time.Minute)
		Expect(reply(id, 7).Text("code")).To(Equal("40034005"))
	})

	It("can be recalled for two minutes", func() {
		id := ask(world.Group)
		first, second := reply(id, 1).Text("id"), reply(id, 2).Text("id")
		Expect(call("DELETE", "/v2/groups/"+world.Group+"/messages/"+first, fields{}).Status).To(Equal(200))
		world.Skip(3 * time.Minute)
		Expect(call("DELETE", "/v2/groups/"+world.Group+"/messages/"+second, fields{}).Text("code")).To(Equal("40064004"))
	})
})

var _ = Describe("a stream", func() {
	It("only grows, under a rising index, until it is ended", func() {
		chunk := fields{"input_mode": "replace", "input_state": 1, "content_type": "markdown", "msg_id": ask(world.Direct), "index": 0}
		write := func(changes fields) rig.Answer {
			maps.Copy(chunk, changes)
			return call("POST", "/v2/users/"+world.Direct+"/stream_messages", chunk)
		}
		id := write(fields{"content_raw": "One"}).Text("id")
		Expect(write(fields{"content_raw": "One two"}).Text("code")).To(Equal("40054005"))
		Expect(write(fields{"stream_msg_id": id}).Text("code")).To(Equal("40006"))
		Expect(write(fields{"index": 1, "content_raw": "Two"}).Text("code")).To(Equal("40007"))
		Expect(world.LastMessage()).To(And(HaveField("Text", "One"), HaveField("Streaming", true)))
		write(fields{"content_raw": "One **two**", "input_state": 10})
		Expect(world.LastMessage()).To(And(HaveField("ID", id), HaveField("Text", "One two"), HaveField("Streaming", false)))
	})
})

var _ = Describe("the gateway", func() {
	// open sends one frame, and gives a reader of those after the hello.
	open := func(ctx context.Context, op int, data fields) (next func() gjson.Result) {
		conn, _, err := websocket.Dial(ctx, call("GET", "/gateway", fields{}).Text("url"), nil)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = conn.CloseNow() })
		data["token"] = "QQBot " + world.Bot.Token
		Expect(conn.Write(ctx, websocket.MessageText, fake.Encode(fields{"op": op, "d": data}))).To(Succeed())
		next = func() gjson.Result {
			_, frame, err := conn.Read(ctx)
			Expect(err).NotTo(HaveOccurred())
			return gjson.ParseBytes(frame)
		}
		Expect(next().Get("op").Raw).To(Equal("10"))
		return next
	}

	It("replays what follows a seq to a session that it knows", func(ctx SpecContext) {
		session := open(ctx, 2, fields{"intents": 1 << 25})().Get("d.session_id").Str
		ask(world.Direct)
		missed := ask(world.Direct)
		next := open(ctx, 6, fields{"session_id": session, "seq": 2})
		Expect([]string{next().Get("d.id").Str, next().Get("t").Str}).To(Equal([]string{missed, "RESUMED"}))
		Expect(open(ctx, 6, fields{"session_id": "other", "seq": 2})().Get("op").Raw).To(Equal("9"))
	}, SpecTimeout(time.Minute))
})
