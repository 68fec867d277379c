package discord_test

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("a message", func() {
	It("gets a snowflake that holds its time, in either version of the API", func() {
		answer := world.Do("POST", "/api/v9/"+messages(world.Group), asBot("application/json"), []byte(`{"content":" hi ","embeds":null,"flags":4096}`))
		Expect(answer.Get("[content,channel_id,author.bot]").Value()).To(HaveExactElements("hi", world.Group, true))
		id, err := strconv.ParseInt(answer.Get("id").Str, 10, 64)
		Expect(err).NotTo(HaveOccurred())
		Expect(time.UnixMilli(id>>22 + 1420070400000)).To(BeTemporally("~", world.LastMessage().SentAt, time.Millisecond))
		Expect(world.LastMessage()).To(HaveField("Silent", true))
	})

	It("holds 2000 code points, markup included, and is not empty", func() {
		post(world.Group, fields{"content": strings.Repeat("😀", 2000)})
		expectFormError(create(world.Group, fields{"content": "```\n" + strings.Repeat("a", 1993) + "\n```"}), "content", "BASE_TYPE_MAX_LENGTH")
		expectError(create(world.Group, fields{"content": " \n"}), 400, 50006)
	})

	It("answers a message that is gone only if told not to fail", func() {
		asked := say(world.Group, "well?")
		answer := create(world.Group, fields{"content": "yes", "message_reference": fields{"message_id": asked}})
		Expect(answer.Get("[type,referenced_message.content]").Raw).To(Equal(`[19,"well?"]`))
		Expect(world.LastMessage().ReplyTo).To(Equal(asked))

		world.Remove(world.Group, asked)
		expectFormError(create(world.Group, fields{"content": "yes", "message_reference": fields{"message_id": asked}}),
			"message_reference", "MESSAGE_REFERENCE_UNKNOWN_MESSAGE")
		post(world.Group, fields{"content": "yes", "message_reference": fields{"message_id": asked, "fail_if_not_exists": false}})
		Expect(world.LastMessage().ReplyTo).To(BeEmpty())
	})

	It("keeps in an edit what is omitted, drops what is null, and works out mentions again", func() {
		path := messages(world.Group) + "/" + post(world.Group, fields{"content": "@here", "embeds": []fields{{"title": "T"}}, "allowed_mentions": fields{}})
		Expect(world.LastMessage()).To(HaveField("MassMention", false))
		Expect(call("PATCH", path, fields{"embeds": nil}).Text("edited_timestamp")).NotTo(BeEmpty())
		Expect(world.LastMessage()).To(And(HaveField("Text", "@here"), HaveField("Forms", BeZero()), HaveField("MassMention", true)))
	})

	It("is changed only by its author, and deleted once", func() {
		theirs := messages(world.Group) + "/" + say(world.Group, "mine")
		expectError(call("PATCH", theirs, fields{"content": "x"}), 403, 50005)
		expectError(call("DELETE", theirs, nil), 403, 50013)
		own := messages(world.Group) + "/" + post(world.Group, fields{"content": "hi"})
		Expect(call("DELETE", own, nil).Status).To(Equal(http.StatusNoContent))
		expectError(call("DELETE", own, nil), 404, 10008)
		expectError(call("PATCH", own, fields{"content": "x"}), 404, 10008)
	})
})

var _ = Describe("a nonce", func() {
	enforced := fields{"content": "hi", "nonce": "n1", "enforce_nonce": true}

	It("gives the first message again for three minutes, in any channel", func() {
		first := post(world.Group, enforced)
		world.Skip(179 * time.Second)
		Expect(create(world.Direct, enforced).Get("[id,channel_id,nonce]").Value()).To(HaveExactElements(first, world.Group, "n1"))
		world.Skip(time.Second)
		Expect(post(world.Group, enforced)).NotTo(Equal(first))
	})

	It("does nothing unless it is enforced, and is not in history", func() {
		for range 2 {
			post(world.Group, fields{"content": "hi", "nonce": 7})
		}
		Expect(call("GET", messages(world.Group), nil).Get("[#,#.nonce]").Raw).To(Equal("[2,[]]"))
	})

	It("fails when it is too long, or its message has been deleted", func() {
		expectFormError(create(world.Group, fields{"content": "hi", "nonce": strings.Repeat("n", 26)}), "nonce", "NONCE_TYPE_TOO_LONG")
		world.Remove(world.Group, post(world.Group, enforced))
		expectError(create(world.Group, enforced), 404, 10008)
	})
})

var _ = Describe("a thread", func() {
	It("is a channel that has the id of its first message", func() {
		root := world.Say(fake.Message{Chat: world.Forum, Text: "Orders", OpensThread: true})
		id := post(root, fields{"content": "inside"})
		Expect(world.LastMessage()).To(And(HaveField("Chat", world.Forum), HaveField("Thread", root)))
		Expect(world.LastRequest().Chat).To(Equal(world.Forum))
		Expect(call("GET", "channels/"+root, nil).Get("[type,parent_id]").Value()).To(HaveExactElements(11.0, world.Forum))
		Expect(call("GET", messages(root), nil).Get("#.channel_id").Value()).To(HaveExactElements(root))
		Expect(call("GET", messages(world.Forum), nil).Get("#.id").Value()).To(HaveExactElements(root))
		expectError(call("DELETE", messages(world.Forum)+"/"+id, nil), 404, 10008)
	})

	It("is started once from a message, and never in a DM", func() {
		root, named := say(world.Group, "topic"), fields{"name": "Topic"}
		expectError(create(root, fields{"content": "early"}), 404, 10003)
		Expect(call("POST", messages(world.Group)+"/"+root+"/threads", named).Get("[id,name]").Value()).To(HaveExactElements(root, "Topic"))
		post(root, fields{"content": "inside"})
		expectError(call("POST", messages(world.Group)+"/"+root+"/threads", named), 400, 160004)
		expectError(call("POST", "channels/"+world.Direct+"/threads", named), 400, 50024)
	})

	It("can be started with no message", func() {
		thread := call("POST", "channels/"+world.Group+"/threads", fields{"name": "Topic"}).Text("id")
		post(thread, fields{"content": "inside"})
		Expect(world.Ledger().Messages).To(HaveExactElements(HaveField("Thread", thread)))
	})
})

var _ = DescribeTable("history is newest first",
	func(query, want string) {
		var ids []string
		for _, text := range []string{"a", "b", "c", "d", "e"} {
			ids = append(ids, say(world.Group, text))
		}
		Expect(call("GET", messages(world.Group)+"?"+strings.ReplaceAll(query, "C", ids[2]), nil).Get("#.content").Raw).To(Equal(want))
	},
	Entry("from the end", "limit=2", `["e","d"]`),
	Entry("before an id", "before=C", `["b","a"]`),
	Entry("just after an id", "after=C&limit=1", `["d"]`),
	Entry("after 0", "after=0&limit=2", `["b","a"]`),
	Entry("around an id", "around=C&limit=3", `["d","c","b"]`),
)

var _ = Describe("the API", func() {
	It("wants a bot's token, except for the gateway's address", func() {
		expectError(world.Do("GET", "/api/v10/users/@me", http.Header{"Authorization": {"Bearer " + world.Bot.Token}}, nil), 401, 0)
		Expect(call("GET", "users/@me", nil).Text("id")).To(Equal(world.Bot.Settings()["botUserId"]))
		Expect(world.Do("GET", "/api/v9/gateway", http.Header{}, nil).Text("url")).To(HavePrefix("ws://127.0.0.1:"))
	})

	It("opens the DM of the human", func() {
		Expect(call("POST", "users/@me/channels", fields{"recipient_id": world.Bot.Human()}).Text("id")).To(Equal(world.Direct))
		expectError(call("POST", "users/@me/channels", fields{"recipient_id": "1"}), 400, 50033)
	})

	It("refuses what it cannot read", func() {
		expectError(world.Do("POST", "/api/v10/"+messages(world.Group), asBot("application/json"), []byte(`{"content":`)), 400, 50109)
		expectFormError(create("general", fields{"content": "hi"}), "channel_id", "NUMBER_TYPE_COERCE")
		expectFormError(call("GET", messages(world.Group)+"?limit=101", nil), "limit", "NUMBER_TYPE_MAX")
	})

	It("gives a wait in seconds, with a fraction in the body", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: 1250 * time.Millisecond})
		answer := create(world.Group, fields{"content": "hi"})
		Expect(answer.Status).To(Equal(http.StatusTooManyRequests))
		Expect(answer.Body).To(MatchJSON(`{"message":"You are being rate limited.","retry_after":1.25,"global":false}`))
		Expect(answer.Header.Get("Retry-After")).To(Equal("2"))
	})

	DescribeTable("tells a gap from a path that Discord lacks",
		func(method, path string, status int) {
			Expect(call(method, strings.ReplaceAll(path, "*", world.Group), nil).Status).To(Equal(status))
			Expect(world.LastRequest().Gap).To(Equal(status == http.StatusNotImplemented))
		},
		Entry(nil, "GET", "channels/*/pins", 501),
		Entry(nil, "PUT", "channels/*/messages/pins/1", 501),
		Entry(nil, "POST", "channels/*/messages/bulk-delete", 501),
		Entry(nil, "PATCH", "channels/*", 501),
		Entry(nil, "POST", "webhooks/1/abc", 501),
		Entry(nil, "GET", "channels/*/nothing", 404),
		Entry(nil, "PUT", "channels/*/messages", 405),
	)
})
