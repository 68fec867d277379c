package matrix_test

import (
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/matrix"
)

var _ = Describe("a send", func() {
	It("shows the body, and answers with an event id", func() {
		id := sendUnder("a%2Fb", text("hello")).id()
		Expect(id).To(MatchRegexp(`^\$[\w-]{43}$`))
		Expect(lastMessage()).To(And(HaveField("ID", id), HaveField("Text", "hello"), HaveField("Sender", bot.UserID)))
		Expect(lastRequest()).To(And(HaveField("Effect", fake.Post), HaveField("Key", "a/b"), HaveField("Chat", room)))
	})

	It("is refused in a room that the bot is not in", func() {
		room = "!other:matrix.test"
		Expect(send(text("hello"))).To(beRefused(403, "M_FORBIDDEN", "User "+bot.UserID+" not in room "+room))
		Expect(lastRequest().Refusal.Class).To(Equal(fake.Permission))
	})

	DescribeTable("is refused for its content",
		func(content any, status int, code, message string) {
			Expect(send(content)).To(beRefused(status, code, message))
			Expect(seen()).To(BeEmpty())
		},
		Entry("broken JSON", `{"body":`, 400, "M_NOT_JSON", "Content not JSON."),
		Entry("invalid UTF-8", "{\"msgtype\":\"m.text\",\"body\":\"\xff\"}", 400, "M_NOT_JSON", "Content not JSON."),
		Entry("half a surrogate pair", `{"msgtype":"m.text","body":"\ud83d"}`, 500, "M_UNKNOWN", "Internal server error"),
		Entry("an array", `[]`, 400, "M_BAD_JSON", "must be a JSON object"),
		Entry("no body", object{"msgtype": "m.text"}, 400, "M_UNKNOWN", "'body' not in content"),
		Entry("a null msgtype", text("x", "msgtype", nil), 400, "M_UNKNOWN", "'msgtype' not a string type"),
		Entry("a nested float", `{"msgtype":"m.text","body":"x","info":{"d":[1.0]}}`, 400, "M_BAD_JSON", "float"),
		Entry("a huge integer", text("x", "n", 1<<53), 400, "M_BAD_JSON", "out of range"),
		Entry("null mentions", text("x", "m.mentions", nil), 400, "M_BAD_JSON", "'object'"),
		Entry("a mention that is no string", text("x", "m.mentions", object{"user_ids": []int{1}}), 400, "M_BAD_JSON", "'string'"),
		Entry("text of the overflow length", text(strings.Repeat("a", matrix.Dialect{}.Profile().TextOverflow)), 413, "M_TOO_LARGE", "event too large"),
		Entry("text that leaves no room for the envelope", text(strings.Repeat("a", 65200)), 413, "M_TOO_LARGE", "event too large"),
		Entry("few characters of many bytes", text(strings.Repeat("日", 22000)), 413, "M_TOO_LARGE", "event too large"),
		Entry("line breaks, which count twice", text(strings.Repeat("\n", 33000)), 413, "M_TOO_LARGE", "event too large"),
	)

	DescribeTable("is accepted",
		func(content any, shown string) {
			Expect(send(content)).To(succeed())
			Expect(seen()).To(Equal([]string{shown}))
		},
		Entry("with an empty body", text(""), ""),
		Entry("with the largest integer, and a float in a string", text("1.5 \\", "n", 1<<53-1, "ok", true), "1.5 \\"),
		Entry("at the text limit", text(strings.Repeat("a", 60000)), strings.Repeat("a", 60000)),
		Entry("when only escapes make it too large",
			`{"msgtype": "m.text", "body": "`+strings.Repeat(`\ud83d\ude00\u00e9`, 10000)+`"}`, strings.Repeat("😀é", 10000)),
	)

	It("keeps an event that is no message out of sight, and refuses the same reaction twice", func() {
		reaction := object{"m.relates_to": object{"rel_type": "m.annotation", "event_id": say("hi"), "key": "👍"}}
		Expect(call(http.MethodPut, inRoom("/send/m.reaction/1"), reaction)).To(succeed())
		Expect(lastRequest().Effect).To(Equal(fake.Other))
		Expect(seen()).To(Equal([]string{"hi"}))
		Expect(call(http.MethodPut, inRoom("/send/m.reaction/2"), reaction)).To(beRefused(400, "M_DUPLICATE_ANNOTATION", "twice"))
	})
})

var _ = Describe("a transaction id", func() {
	var first string
	BeforeEach(func() { first = sendUnder("key", text("one")).id() })

	It("gives the first answer again, whatever the body", func() {
		Expect(sendUnder("key", text("two")).id()).To(Equal(first))
		Expect(sendUnder("key", "not JSON").id()).To(Equal(first))
		Expect(lastRequest().Repeat).To(BeTrue())
		Expect(seen()).To(Equal([]string{"one"}))
	})

	It("swallows an edit or a redaction under the key of a send", func() {
		Expect(sendUnder("key", edit(first, "two")).id()).To(Equal(first))
		Expect(call(http.MethodPut, inRoom("/redact/"+first+"/key"), object{}).id()).To(Equal(first))
		Expect(seen()).To(Equal([]string{"one"}))
	})

	It("counts for one device in one room", func() {
		bot = world.AddAccount()
		sendUnder("key", text("two"))
		room = world.AddChat(fake.Group)
		sendUnder("key", text("three"))
		Expect(seen()).To(Equal([]string{"one", "two", "three"}))
	})

	It("is forgotten after 24 hours", func() {
		world.Skip(23 * time.Hour)
		Expect(sendUnder("key", text("one")).id()).To(Equal(first))
		world.Skip(time.Hour)
		Expect(sendUnder("key", text("one")).id()).NotTo(Equal(first))
	})

	It("is not used up by a failure", func() {
		Expect(sendUnder("next", object{})).NotTo(succeed())
		sendUnder("next", text("two"))
		Expect(seen()).To(Equal([]string{"one", "two"}))
	})
})

var _ = Describe("a relation", func() {
	DescribeTable("in a thread is a reply only when it is not a fallback",
		func(fallingBack bool) {
			root := world.Say(fake.Message{Chat: room, Text: "root", OpensThread: true})
			send(text("x", "m.relates_to", object{
				"rel_type": "m.thread", "event_id": root, "is_falling_back": fallingBack, "m.in_reply_to": object{"event_id": root},
			}))
			Expect(lastMessage().Thread).To(Equal(root))
			Expect(lastMessage().ReplyTo).To(Equal(map[bool]string{false: root}[fallingBack]))
		},
		Entry("a fallback", true),
		Entry("a real reply", false),
	)

	It("needs a known event in the same room, unless it is a plain reply", func() {
		elsewhere := world.Say(fake.Message{Chat: world.AddChat(fake.Group)})
		Expect(send(inThread(elsewhere, "x"))).To(beRefused(400, "M_UNKNOWN", "same room"))
		Expect(send(inThread("$gone", "x"))).To(beRefused(400, "M_UNKNOWN", "unknown event"))
		Expect(lastRequest().Refusal.Class).To(Equal(fake.NotFound))
		Expect(send(text("x", "m.relates_to", object{"m.in_reply_to": object{"event_id": "$gone"}}))).To(succeed())
	})

	It("cannot start a thread inside a thread", func() {
		inner := world.Say(fake.Message{Chat: room, Thread: say("root")})
		Expect(send(inThread(inner, "x"))).To(beRefused(400, "M_UNKNOWN", "Cannot start threads"))
	})
})

var _ = Describe("an injected error", func() {
	It("gives a rate limit's wait in the body, and rounded up in the header", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: 1500 * time.Millisecond})
		limited := send(text("x"))
		Expect(limited).To(beRefused(429, "M_LIMIT_EXCEEDED", "Too Many Requests"))
		Expect(limited.get("retry_after_ms").Int()).To(BeEquivalentTo(1500))
		Expect(limited.header.Get("Retry-After")).To(Equal("2"))
	})

	It("marks an expired token as a soft logout", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.NativeError, Error: "expired-token"})
		Expect(send(text("x")).Body).To(MatchJSON(`{"errcode":"M_UNKNOWN_TOKEN","error":"Access token has expired","soft_logout":true}`))
	})

	It("can refuse markup and let the plain text through under the same key", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.NativeError, Error: "markup"})
		Expect(sendUnder("key", formatted("<b>x</b>"))).To(beRefused(413, "M_TOO_LARGE", "event too large"))
		sendUnder("key", text("x"))
		Expect(seen()).To(Equal([]string{"x"}))
	})
})
