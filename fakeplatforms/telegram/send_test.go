package telegram_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

var _ = Describe("the transport", func() {
	It("issues tokens of the real shape", func() {
		Expect(world.Bot.Token).To(MatchRegexp(`^\d+:[\w-]{35}$`))
		Expect(call("getMe", nil).Text("result.id")).To(Equal(world.Bot.UserID))
	})

	It("takes a query, a form and multipart, with the method in any case", func() {
		form := "chat_id=" + world.Group + "&text=a+b"
		world.Send(path("SENDMESSAGE")+"?"+form, "", nil)
		world.Send(path("sendmessage"), "application/x-www-form-urlencoded", []byte(form))
		world.Multipart(path("sendMessage"), fields{"chat_id": world.Group, "text": "a b"})
		Expect(world.Ledger().Messages).To(And(HaveLen(3), HaveEach(HaveField("Text", "a b"))))
	})

	It("refuses an unknown token and an unknown chat", func() {
		Expect(world.JSON("/bot1:wrong/getMe", nil).Body).To(MatchJSON(`{"ok":false,"error_code":401,"description":"Unauthorized"}`))
		expectBadRequest(call("sendMessage", fields{"chat_id": 1, "text": "a"}), "chat not found")
	})

	It("tells a method that the fake lacks from one that Telegram lacks", func() {
		call("sendSticker", nil)
		Expect(world.LastRequest().Gap).To(BeTrue())
		Expect(call("getChatHistory", nil).Text("description")).To(Equal("Not Found: method not found"))
		Expect(world.LastRequest().Gap).To(BeFalse())
	})

	It("gives a rate limit's wait in whole seconds, three times over", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: 2500 * time.Millisecond})
		answer := call("sendMessage", fields{"text": "a"})
		Expect(answer.Body).To(MatchJSON(`{"ok":false,"error_code":429,"description":"Too Many Requests: retry after 3","parameters":{"retry_after":3}}`))
		Expect(answer.Header.Get("Retry-After")).To(Equal("3"))
	})
})

var _ = Describe("a message's place", func() {
	var topic, question string
	BeforeEach(func() {
		topic = world.Say(fake.Message{Chat: world.Forum, OpensThread: true, Text: "Plans"})
		question = world.Say(fake.Message{Chat: world.Forum, Thread: topic, Text: "😀 what now?"})
	})

	It("points at its topic's first message without being a reply", func() {
		answer := call("sendMessage", fields{"text": "a", "message_thread_id": topic, "disable_notification": true})
		Expect(answer.Get("result.[message_thread_id,is_topic_message,reply_to_message.message_id]").Raw).To(Equal("[" + topic + ",true," + topic + "]"))
		Expect(world.LastMessage()).To(And(HaveField("Thread", topic), HaveField("ReplyTo", ""), HaveField("Silent", true)))
	})

	It("needs a real topic in a forum, and ignores one in a plain group", func() {
		expectBadRequest(call("sendMessage", fields{"text": "a", "message_thread_id": 1}), "message thread not found")
		expectBadRequest(call("sendMessage", fields{"text": "a", "message_thread_id": question}), "message thread not found")
		call("sendMessage", fields{"chat_id": world.Group, "text": "a", "message_thread_id": 1})
		Expect(world.LastMessage()).To(And(HaveField("Chat", world.Group), HaveField("Thread", "")))
	})

	It("follows the message that it quotes into its topic", func() {
		answer := call("sendMessage", fields{"text": "a", "reply_parameters": fields{"message_id": question, "quote": "what"}})
		Expect(answer.Text("result.quote.position")).To(Equal("3"))
		Expect(world.LastMessage()).To(And(HaveField("Thread", topic), HaveField("ReplyTo", question), HaveField("Quote", "what")))
		expectBadRequest(call("sendMessage", fields{"text": "a", "reply_parameters": fields{"message_id": question, "quote": "who"}}), "QUOTE_TEXT_INVALID")
	})

	It("answers a deleted message only if it may go without the reply", func() {
		gone := world.Say(fake.Message{Chat: world.Forum, Deleted: true})
		expectBadRequest(call("sendMessage", fields{"text": "a", "reply_to_message_id": gone}), "message to be replied not found")
		call("sendMessage", fields{"text": "a", "reply_parameters": fields{"message_id": gone, "allow_sending_without_reply": true}})
		Expect(world.LastMessage()).To(And(HaveField("Text", "a"), HaveField("ReplyTo", "")))
	})
})

var _ = Describe("a keyboard", func() {
	send := func(buttons ...fields) rig.Answer {
		return call("sendMessage", fields{"text": "Pick", "reply_markup": fields{"inline_keyboard": [][]fields{buttons}}})
	}

	It("shows its labels and links until an edit leaves it out", func() {
		id := send(fields{"text": "Yes", "callback_data": strings.Repeat("y", 64)}, fields{"text": "Docs", "url": "https://example.com"}).Text("result.message_id")
		Expect(world.LastMessage()).To(And(HaveField("Text", "Pick\nYes\nDocs"), HaveField("Links", ConsistOf("https://example.com")), HaveField("Forms", fake.FormCard)))
		call("editMessageReplyMarkup", fields{"message_id": id})
		Expect(world.LastMessage()).To(And(HaveField("Text", "Pick"), HaveField("Forms", BeZero())))
	})

	It("needs an action for each button, and at most 64 bytes of data", func() {
		expectBadRequest(send(fields{"text": "Yes", "callback_data": strings.Repeat("é", 33)}), "BUTTON_DATA_INVALID")
		expectBadRequest(send(fields{"text": "Yes", "callback_data": ""}), "can't parse inline keyboard button")
	})
})

var _ = Describe("a sent message", func() {
	var id string
	BeforeEach(func() { id = call("sendMessage", fields{"text": "draft"}).Text("result.message_id") })

	It("can be edited, but not to the same text or past the limit", func() {
		Expect(call("editMessageText", fields{"message_id": id, "text": "final"}).Get("result.edit_date").Int()).To(BeNumerically(">", 0))
		expectBadRequest(call("editMessageText", fields{"message_id": id, "text": "final "}), "message is not modified")
		expectBadRequest(call("editMessageText", fields{"message_id": id, "text": strings.Repeat("a", 4097)}), "MESSAGE_TOO_LONG")
		Expect(world.LastMessage()).To(And(HaveField("Text", "final"), HaveField("Edited", true)))
	})

	It("can be deleted once, though a bulk delete skips what is gone", func() {
		call("deleteMessage", fields{"message_id": id})
		Expect(world.LastMessage().Deleted).To(BeTrue())
		expectBadRequest(call("deleteMessage", fields{"message_id": id}), "message to delete not found")
		expectBadRequest(call("editMessageText", fields{"message_id": id, "text": "a"}), "message to edit not found")
		Expect(call("deleteMessages", fields{"message_ids": []string{id}}).Status).To(Equal(200))
	})

	It("cannot be changed by another bot", func() {
		world.Bot = world.AddAccount()
		expectBadRequest(call("editMessageText", fields{"message_id": id, "text": "a"}), "message can't be edited")
		expectBadRequest(call("deleteMessage", fields{"message_id": id}), "message can't be deleted")
	})
})
