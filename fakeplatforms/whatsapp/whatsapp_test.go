package whatsapp_test

import (
	"encoding/hex"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/whatsapp"
)

func TestWhatsApp(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "WhatsApp")
}

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(whatsapp.Dialect{}) })

func phone() string { return "/v25.0/" + world.Bot.Connection["phoneNumberId"] }

func send(to string, fields rig.Fields) rig.Answer {
	fields["messaging_product"], fields["to"] = "whatsapp", to
	return world.JSON(phone()+"/messages", fields)
}

func text(body string) rig.Fields { return rig.Fields{"text": rig.Fields{"body": body}} }

var _ = Describe("a send", func() {
	DescribeTable("shows its markup", func(body, shown string) {
		Expect(send(world.Direct, text(body)).Text("messages.0.id")).To(Equal(world.LastMessage().ID))
		Expect(world.LastMessage().Text).To(Equal(shown))
	},
		Entry("around words", "*a* _b c_, ~d~ *_e_*", "a b c, d e"),
		Entry("not within a word, or across lines", "a_b_c 2 * 3 * 4 *x\ny*", "a_b_c 2 * 3 * 4 *x\ny*"),
		Entry("not in code or a URL", "`*a*` ```_b_\n``` https://a.test/_c_/d", "*a* _b_\n https://a.test/_c_/d"),
		Entry("with no escape but a zero-width space", "\\*a* \u200b*b*", "\\a \u200b*b*"),
	)

	It("holds 4,096 code points", func() {
		Expect(send(world.Direct, text(strings.Repeat("📦", 4096))).Status).To(Equal(http.StatusOK))
		Expect(send(world.Direct, text(strings.Repeat("a", 4097))).Text("error.code")).To(Equal("100"))
	})

	It("must say that it is for a group", func() {
		fields := text("hi")
		Expect(send(world.Group, fields).Status).To(Equal(http.StatusBadRequest))
		fields["recipient_type"] = "group"
		Expect(send(world.Group, fields).Status).To(Equal(http.StatusOK))
	})

	It("takes an upload as a voice note, which has no caption", func() {
		id := world.Multipart(phone()+"/media", rig.Fields{"messaging_product": "whatsapp", "file": []byte("ogg")}).Text("id")
		Expect(send(world.Direct, rig.Fields{"type": "audio", "audio": rig.Fields{"id": id, "caption": "hi"}}).Status).To(Equal(http.StatusBadRequest))
		send(world.Direct, rig.Fields{"type": "audio", "audio": rig.Fields{"id": id, "voice": true}})
		Expect(world.LastMessage()).To(And(HaveField("Forms", fake.FormVoice), HaveField("Files", ConsistOf(HaveField("Data", []byte("ogg"))))))
	})

	It("meets a rate limit as a 400 that names no wait", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: time.Minute})
		answer := send(world.Direct, text("hi"))
		Expect(answer.Status).To(Equal(http.StatusBadRequest))
		Expect(answer.Text("error.code")).To(Equal("130429"))
		Expect(answer.Header).NotTo(HaveKey("Retry-After"))
	})

	It("is no post when it marks a message read, and a gap when it is a template", func() {
		Expect(send("", rig.Fields{"status": "read"}).Text("success")).To(Equal("true"))
		Expect(world.LastRequest().Effect).To(Equal(fake.Other))
		send(world.Direct, rig.Fields{"type": "template"})
		Expect(world.LastRequest().Gap).To(BeTrue())
	})
})

var _ = Describe("a push", func() {
	const value = "entry.0.changes.0.value."

	It("is signed, and names the group, the participant and a mention", func() {
		next := world.Pushes()
		world.Say(fake.Message{Chat: world.Group, Text: "ping", Mentions: []string{world.Bot.UserID}})
		push := next()
		Expect(push.Header.Get("X-Hub-Signature-256")).To(Equal("sha256=" + hex.EncodeToString(fake.HMAC(world.Bot.Connection["appSecret"], push.Body))))
		Expect(push.Get(value + "messages.0").Value()).To(And(
			HaveKeyWithValue("group_id", world.Group), HaveKeyWithValue("from", world.Bot.Human()),
			HaveKeyWithValue("text", HaveKeyWithValue("body", "@"+world.Bot.UserID+" ping")),
		))
	})

	It("tells of a send only by a status, with its callback data", func() {
		next, fields := world.Pushes(), text("hi")
		fields["biz_opaque_callback_data"] = "k1"
		id := send(world.Direct, fields).Text("messages.0.id")
		Expect(next().Get(value + "statuses.0").Value()).To(And(HaveKeyWithValue("id", id), HaveKeyWithValue("biz_opaque_callback_data", "k1")))
	})
})
