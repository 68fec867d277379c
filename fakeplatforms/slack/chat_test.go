package slack_test

import (
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("the transport", func() {
	It("takes the token from a form, but not from JSON", func() {
		token := world.Bot.Token
		world.Bot.Token = ""
		answer := world.Send("/api/auth.test", "application/x-www-form-urlencoded", []byte("token="+token))
		Expect(answer.Text("user_id")).To(Equal(world.Bot.Settings()["botUserId"]))
		expectError(call("auth.test", fields{"token": token}), "not_authed")
	})

	It("gives errors with HTTP 200", func() {
		expectError(call("chat.postMessage", nil), "no_text")
		expectError(call("chat.postMessage", fields{"channel": "C0", "text": "a"}), "channel_not_found")
		expectError(world.Send("/api/chat.postMessage", "application/json", []byte("{")), "invalid_json")
		world.Bot.Token = "xoxb-wrong"
		expectError(call("auth.test", nil), "invalid_auth")
	})

	It("gives a rate limit as 429 with Retry-After, and a server error as a page", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorBefore}, fake.Fault{Kind: fake.Throttle, Wait: 1500 * time.Millisecond})
		Expect(call("chat.postMessage", fields{"text": "a"})).To(And(HaveField("Status", 500), HaveField("Body", HavePrefix("<html>"))))
		limited := call("chat.postMessage", fields{"text": "a"})
		Expect([]any{limited.Status, limited.Text("error"), limited.Header.Get("Retry-After")}).To(Equal([]any{429, "ratelimited", "2"}))
	})

	It("tells a method that the fake lacks from one that Slack lacks", func() {
		expectError(call("chat.postEphemeral", nil), "not_modelled")
		Expect(world.LastRequest().Gap).To(BeTrue())
		expectError(call("chat.send", nil), "unknown_method")
		Expect(world.LastRequest().Gap).To(BeFalse())
	})

	It("finds the direct chat by the human's id", func() {
		human := call("conversations.info", fields{"channel": world.Direct}).Text("channel.user")
		Expect(call("conversations.open", fields{"users": human}).Text("channel.id")).To(Equal(world.Direct))
		Expect(call("chat.postMessage", fields{"channel": human, "text": "a"}).Text("channel")).To(Equal(world.Direct))
	})
})

var _ = Describe("a sent message", func() {
	tag := fields{"event_type": "delivery", "event_payload": fields{"key": "k1"}}

	It("gives its metadata's payload only on request, and keeps it through an update", func() {
		call("chat.update", fields{"ts": post(fields{"text": "a", "metadata": tag}), "text": "b"})
		Expect(call("conversations.history", nil).Get("messages.0.metadata").Raw).To(MatchJSON(`{"event_type":"delivery"}`))
		found := call("conversations.history", fields{"include_all_metadata": true})
		Expect(found.Get("messages.0.[text,metadata.event_payload.key]").Raw).To(Equal(`["b","k1"]`))
	})

	It("loses metadata whose type has a dot, and is refused for malformed metadata", func() {
		answer := call("chat.postMessage", fields{"text": "a", "metadata": fields{"event_type": "a.b", "event_payload": fields{}}})
		Expect(answer.Get("message").Value()).To(And(HaveKey("ts"), Not(HaveKey("metadata"))))
		expectError(call("chat.postMessage", fields{"text": "a", "metadata": "k1"}), "invalid_metadata_format")
	})

	It("loses its blocks to an update with text alone, of at most 4000", func() {
		ts := post(fields{"blocks": []fields{{"type": "divider"}}})
		expectError(call("chat.update", fields{"ts": ts, "text": strings.Repeat("a", 4001)}), "msg_too_long")
		call("chat.update", fields{"ts": ts, "text": "b"})
		Expect(world.LastMessage()).To(And(HaveField("Text", "b"), HaveField("Forms", BeZero()), HaveField("Edited", true)))
	})

	It("can be deleted once, and then looks never sent", func() {
		ts := post(fields{"text": "a"})
		call("chat.delete", fields{"ts": ts})
		expectError(call("chat.delete", fields{"ts": ts}), "message_not_found")
		Expect(call("conversations.history", nil).Get("messages").Raw).To(Equal("[]"))
	})

	It("cannot be changed by another bot", func() {
		ts := post(fields{"text": "a"})
		world.Bot = world.AddAccount()
		expectError(call("chat.update", fields{"ts": ts, "text": "b"}), "cant_update_message")
		expectError(call("chat.delete", fields{"ts": ts}), "cant_delete_message")
	})
})

var _ = Describe("history", func() {
	say := func(count int, thread string) (ids []string) {
		for range count {
			ids = append(ids, world.Say(fake.Message{Chat: world.Group, Thread: thread, Text: "a"}))
		}
		return ids
	}
	readAll := func(method string, given fields) (ids []string, pages int) {
		for more := true; more; pages++ {
			page := call(method, given)
			for _, ts := range page.Get("messages.#.ts").Array() {
				ids = append(ids, ts.Str)
			}
			more, given["cursor"] = page.Get("has_more").Bool(), page.Text("response_metadata.next_cursor")
		}
		return ids, pages
	}

	It("has rising timestamps of real time, some of which end in 0", func() {
		ids := say(50, "")
		Expect(slices.Compact(slices.Sorted(slices.Values(ids)))).To(Equal(ids))
		Expect(ids).To(And(HaveEach(MatchRegexp(`^\d{10}\.\d{6}$`)), ContainElement(HaveSuffix("0"))))
		Expect(time.Unix(int64(call("conversations.history", nil).Get("messages.0.ts").Float()), 0)).To(BeTemporally("~", time.Now(), time.Minute))
	})

	It("runs newest first in pages of at most 90, without replies", func() {
		want := say(150, "")
		say(1, want[0])
		slices.Reverse(want)
		ids, pages := readAll("conversations.history", fields{"limit": 999})
		Expect(ids).To(Equal(want))
		Expect(pages).To(Equal(2))
	})

	It("leaves out its bounds unless they are inclusive", func() {
		all := say(3, "")
		ids, _ := readAll("conversations.history", fields{"oldest": all[0], "latest": all[2]})
		Expect(ids).To(Equal(all[1:2]))
		ids, _ = readAll("conversations.history", fields{"oldest": all[0], "latest": all[2], "inclusive": "1"})
		Expect(ids).To(ConsistOf(all))
	})

	It("gives a thread oldest first, and a post under a reply joins it", func() {
		thread := say(1, "")
		thread = append(thread, say(3, thread[0])...)
		thread = append(thread, post(fields{"text": "b", "thread_ts": thread[2]}))
		ids, pages := readAll("conversations.replies", fields{"ts": thread[0], "limit": 2})
		Expect(ids).To(Equal(thread))
		Expect(pages).To(Equal(3))
		expectError(call("conversations.replies", fields{"ts": "1.000000"}), "thread_not_found")
	})
})
