package synologychat_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/synologychat"
)

func TestSynologyChat(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Synology Chat")
}

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(synologychat.Dialect{}) })

func chatbotPath() string {
	return strings.TrimPrefix(world.Bot.Settings()["incomingUrl"], world.URL())
}

func post(path, payload string) rig.Answer {
	GinkgoHelper()
	form := url.Values{"payload": {strings.ReplaceAll(payload, "USER", world.Direct)}}
	return world.Do("POST", path, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode()))
}

var _ = Describe("a bot's post", func() {
	It("gets an id for its user, and posts again when repeated", func() {
		for range 2 {
			answer := post(chatbotPath(), `{"text": "see <https://example.test|this>", "user_ids": [USER]}`)
			Expect(answer.Get("data.succ.user_id_post_map." + world.Direct).Raw).To(Equal(world.LastMessage().ID))
		}
		Expect(world.Ledger().Messages).To(And(HaveLen(2), HaveEach(And(HaveField("Text", "see this"), HaveField("Links", ConsistOf("https://example.test"))))))
	})

	It("may be a bare JSON body, with a file that the server fetches", func() {
		file := fake.File{Name: "a.png", MimeType: "image/png", Data: []byte("png")}
		world.JSON(chatbotPath(), rig.Fields{"file_url": world.Host(file), "user_ids": []string{world.Direct}})
		Expect(world.LastMessage()).To(And(HaveField("Files", ConsistOf(file)), HaveField("Forms", fake.FormImage)))
	})

	DescribeTable("is refused with status 200", func(payload string, code int) {
		answer := post(chatbotPath(), payload)
		Expect(answer).To(And(HaveField("Status", 200), HaveField("Body", ContainSubstring(`"success":false`))))
		Expect(answer.Get("error.code").Int()).To(BeEquivalentTo(code))
		Expect(world.Ledger().Messages).To(BeEmpty())
	},
		Entry("without a payload", "", 101),
		Entry("with a payload that is cut short", `{"text": "a `, 120),
		Entry("without a user", `{"text": "hi"}`, 800),
		Entry("with a file that is not there", `{"file_url": "/gone.png", "user_ids": [USER]}`, 117),
		Entry("with too much text", `{"text": "`+strings.Repeat("a", 10_001)+`", "user_ids": [USER]}`, 410),
	)

	It("gets code 404 for a wrong token", func() {
		Expect(post(strings.Replace(chatbotPath(), world.Bot.Token, "wrong", 1), "{}").Text("error.code")).To(Equal("404"))
	})

	It("is a gap through a channel's incoming webhook", func() {
		post(strings.Replace(chatbotPath(), "chatbot", "incoming", 1), `{"text": "hi"}`)
		Expect(world.LastRequest()).To(HaveField("Gap", true))
	})
})

var _ = It("pushes what a person writes as a form with the bot's token, and not what a bot does", func() {
	next := world.Pushes()
	post(chatbotPath(), `{"text": "hi", "user_ids": [USER]}`)
	id := world.Say(fake.Message{Chat: world.Direct, Text: "a & b"})
	Expect(url.ParseQuery(next().Body)).To(And(
		HaveKeyWithValue("token", []string{world.Bot.Token}), HaveKeyWithValue("user_id", []string{world.Direct}),
		HaveKeyWithValue("post_id", []string{id}), HaveKeyWithValue("text", []string{"a & b"}),
	))
})
