package line_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/line"
)

func TestLINE(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "LINE")
}

const key = "123e4567-e89b-12d3-a456-426614174000"

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(line.Dialect{}) })

func send(operation, retryKey string, fields rig.Fields, messages ...rig.Fields) rig.Answer {
	fields["messages"] = messages
	header := http.Header{"Authorization": {"Bearer " + world.Bot.Token}, "Content-Type": {"application/json"}, "X-Line-Retry-Key": {retryKey}}
	return world.Do(http.MethodPost, "/v2/bot/message/"+operation, header, fake.Encode(fields))
}

func push(retryKey string, messages ...rig.Fields) rig.Answer {
	return send("push", retryKey, rig.Fields{"to": world.Direct}, messages...)
}

func text(words string) rig.Fields { return rig.Fields{"type": "text", "text": words} }

var _ = Describe("a push to a chat", func() {
	It("is made once for a retry key, for a day, and a repeat is a conflict with the first ids", func() {
		first, again := push(key, text("a"), text("b")), push(key, text("a"), text("b"))
		Expect(again.Status).To(Equal(http.StatusConflict))
		Expect(again.Text("sentMessages")).To(Equal(first.Text("sentMessages")))
		Expect(again.Header.Get("X-Line-Accepted-Request-Id")).To(Equal(first.Header.Get("X-Line-Request-Id")))
		Expect(world.Ledger().Messages).To(HaveLen(2))
		world.Skip(24 * time.Hour)
		Expect(push(key, text("a")).Status).To(Equal(http.StatusOK))
	})

	It("wants a UUID as its key", func() {
		Expect(push("k1", text("a")).Status).To(Equal(http.StatusBadRequest))
	})

	It("sends nothing if one text is over 5,000 UTF-16 units", func() {
		Expect(push("", text("a"), text(strings.Repeat("📦", 2501))).Text("details.0.property")).To(Equal("messages[1].text"))
		Expect(world.Ledger().Messages).To(BeEmpty())
		Expect(push("", text(strings.Repeat("📦", 2500))).Status).To(Equal(http.StatusOK))
	})

	It("shows a card's texts and labels, and not what a button would send", func() {
		push("", rig.Fields{"type": "flex", "altText": "card", "contents": rig.Fields{"type": "bubble", "body": rig.Fields{"contents": []rig.Fields{
			text("Order"), {"type": "button", "action": rig.Fields{"type": "message", "label": "Yes", "text": "confirm"}},
		}}}})
		Expect(world.LastMessage()).To(And(HaveField("Text", "Order\nYes"), HaveField("Forms", fake.FormCard)))
	})
})

var _ = Describe("an event", func() {
	var (
		next  func() rig.Answer
		event rig.Answer
		asked string
	)
	reply := func(retryKey string, message rig.Fields) rig.Answer {
		return send("reply", retryKey, rig.Fields{"replyToken": event.Text("events.0.replyToken")}, message)
	}
	BeforeEach(func() {
		next = world.Pushes()
		asked = world.Say(fake.Message{Chat: world.Group, Text: "ping"})
		event = next()
		Eventually(world.Bot.OwesAck, time.Minute).Should(BeFalse())
	})

	It("is signed with the channel secret", func() {
		Expect(event.Header.Get("X-Line-Signature")).To(Equal(base64.StdEncoding.EncodeToString(fake.HMAC(world.Bot.Connection["channelSecret"], event.Body))))
	})

	It("has a reply token that only a reply which lands spends", func() {
		Expect(reply(key, text("pong")).Status).To(Equal(http.StatusBadRequest))
		world.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorBefore})
		Expect(reply("", text("pong")).Status).To(Equal(http.StatusInternalServerError))
		Expect(reply("", text("pong")).Status).To(Equal(http.StatusOK))
		Expect(world.LastMessage()).To(And(HaveField("Chat", world.Group), HaveField("ReplyTo", "")))
		Expect(reply("", text("pong")).Text("message")).To(Equal("Invalid reply token"))
	})

	It("can be answered for a minute, and for another when it comes again", func() {
		world.Skip(61 * time.Second)
		Expect(reply("", text("pong")).Text("message")).To(Equal("Invalid reply token"))
		world.Repeat(world.Group, asked)
		again := next()
		Expect(again.Text("events.0.webhookEventId")).To(Equal(event.Text("events.0.webhookEventId")))
		Expect(again.Text("events.0.deliveryContext.isRedelivery")).To(Equal("true"))
		Expect(reply("", text("pong")).Status).To(Equal(http.StatusOK))
	})

	It("is quoted by its quote token, and not by its id", func() {
		Expect(reply("", rig.Fields{"type": "text", "text": "pong", "quoteToken": asked}).Status).To(Equal(http.StatusBadRequest))
		reply("", rig.Fields{"type": "text", "text": "pong", "quoteToken": event.Text("events.0.message.quoteToken")})
		Expect(world.LastMessage().ReplyTo).To(Equal(asked))
	})
})
