package googlechat_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/tidwall/gjson"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/googlechat"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func TestGoogleChat(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Google Chat")
}

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(googlechat.Dialect{}) })

func create(space, query string, body rig.Fields) rig.Answer {
	GinkgoHelper()
	return world.JSON("/v1/"+space+"/messages?"+query, body)
}

func call(method, resource string, body rig.Fields) rig.Answer {
	GinkgoHelper()
	return world.Do(method, "/v1/"+resource, http.Header{"Authorization": {"Bearer " + world.Bot.Token}, "Content-Type": {"application/json"}}, fake.Encode(body))
}

var hi = rig.Fields{"text": "hi"}

var _ = It("gives a token for an assertion that the service account has signed, and for no other", func() {
	account := gjson.Parse(world.Bot.Settings()["serviceAccount"])
	key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(account.Get("private_key").Str))
	Expect(err).NotTo(HaveOccurred())
	assertion, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{
		"iss": account.Get("client_email").Str, "aud": account.Get("token_uri").Str, "exp": time.Now().Add(time.Hour).Unix(),
	}).SignedString(key)
	Expect(err).NotTo(HaveOccurred())
	trade := func(assertion string) rig.Answer {
		form := url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:jwt-bearer"}, "assertion": {assertion}}
		return world.Send("/token", "application/x-www-form-urlencoded", []byte(form.Encode()))
	}
	Expect(trade(assertion).Text("access_token")).To(Equal(world.Bot.Token))
	Expect(trade(assertion[:len(assertion)-8]).Text("error")).To(Equal("invalid_grant"))
})

var _ = Describe("a new message", func() {
	It("is posted once under a requestId, and a repeat echoes its own text", func() {
		first, repeat := create(world.Group, "requestId=k", hi), create(world.Group, "requestId=k", rig.Fields{"text": "other"})
		Expect([]string{repeat.Text("name"), repeat.Text("text")}).To(Equal([]string{first.Text("name"), "other"}))
		Expect(world.Ledger().Messages).To(ConsistOf(HaveField("Text", "hi")))
	})

	It("can be found by its messageId, which no other may take", func() {
		name := create(world.Group, "messageId=client-a", hi).Text("name")
		Expect(call("GET", world.Group+"/messages/client-a", hi).Text("name")).To(Equal(name))
		Expect(create(world.Group, "messageId=client-a", hi).Status).To(Equal(409))
		Expect(create(world.Group, "messageId=client-A", hi).Status).To(Equal(400))
	})

	It("holds 32,000 bytes", func() {
		Expect(create(world.Group, "", rig.Fields{"text": strings.Repeat("é", 16_000)}).Status).To(Equal(200))
		Expect(create(world.Group, "", rig.Fields{"text": strings.Repeat("é", 16_001)}).Status).To(Equal(400))
	})

	DescribeTable("shows", func(body rig.Fields, text string, forms fake.Form, notifies bool) {
		create(world.Group, "", body)
		Expect(world.LastMessage()).To(And(HaveField("Text", text), HaveField("Forms", forms), HaveField("MassMention", notifies)))
	},
		Entry("Chat's markup", rig.Fields{"text": "*a _b_* `*c*` <https://example.test|d>"}, "a b *c* d", fake.FormMarkup, false),
		Entry("markers in a word as typed", rig.Fields{"text": "a_b_c 2 * 3 * 4"}, "a_b_c 2 * 3 * 4", fake.Form(0), false),
		Entry("a mention of all", rig.Fields{"text": "<users/all>"}, "@all", fake.Form(0), true),
		Entry("Markdown on request", rig.Fields{"text": `**a** \*`, "markupSyntax": "MARKUP_SYNTAX_MARKDOWN"}, "a *", fake.FormMarkup, false),
		Entry("a card's paragraph as HTML", rig.Fields{"cardsV2": []rig.Fields{{"card": rig.Fields{
			"sections": []rig.Fields{{"widgets": []rig.Fields{{"textParagraph": rig.Fields{"text": "a &amp; b"}}}}},
		}}}}, "a & b", fake.FormCard, false),
		Entry("a card's header first", rig.Fields{"cardsV2": json.RawMessage(
			`[{"card": {"sections": [{"header": "c"}], "header": {"title": "a", "subtitle": "b"}}}]`,
		)}, "a\nb\nc", fake.FormCard, false),
	)
})

var _ = Describe("a thread", func() {
	const orNew, orFail = "messageReplyOption=REPLY_MESSAGE_FALLBACK_TO_NEW_THREAD", "messageReplyOption=REPLY_MESSAGE_OR_FAIL"
	in := func(thread string) rig.Fields { return rig.Fields{"text": "hi", "thread": rig.Fields{"name": thread}} }

	It("is joined only with a reply option, and only in a named space", func() {
		root, direct := create(world.Group, "", hi), create(world.Direct, "", hi)
		create(world.Group, orNew, in(root.Text("thread.name")))
		create(world.Group, "", in(root.Text("thread.name")))
		create(world.Direct, orNew, in(direct.Text("thread.name")))
		Expect(world.Ledger().Messages[2:]).To(HaveExactElements(HaveField("Thread", root.Text("name")), HaveField("Thread", ""), HaveField("Thread", "")))
	})

	It("is found again by the app's own key", func() {
		keyed := rig.Fields{"text": "hi", "thread": rig.Fields{"threadKey": "k"}}
		Expect(create(world.Group, orNew, keyed).Text("thread.name")).To(Equal(create(world.Group, orNew, keyed).Text("thread.name")))
	})

	It("that is missing is refused or begun as the option says, and a message's name is never one", func() {
		Expect(create(world.Group, orFail, in(world.Group+"/threads/gone")).Status).To(Equal(404))
		begun := create(world.Group, orNew, in(world.Group+"/threads/gone"))
		Expect(begun.Text("threadReply")).To(Equal("false"))
		Expect(create(world.Group, orNew, in(begun.Text("name"))).Status).To(Equal(400))
	})
})

var _ = It("patches only what the mask names", func() {
	name, changed := create(world.Group, "", hi).Text("name"), rig.Fields{"text": "changed"}
	Expect(call("PATCH", name, changed).Status).To(Equal(400))
	Expect(call("PATCH", name+"?updateMask=cards_v2", changed).Text("text")).To(Equal("hi"))
	Expect(call("PATCH", name+"?updateMask=text", changed).Text("text")).To(Equal("changed"))
})

var _ = DescribeTable("a push", func(setting, textPath, issuer string) {
	next := world.Pushes()
	Expect(world.Bot.MoveWebhook(world.Bot.Webhook().URL + setting)).To(Succeed())
	world.Say(fake.Message{Chat: world.Group, Text: "chatter"})
	world.Say(fake.Message{Chat: world.Group, Text: "ping", Mentions: []string{world.Bot.UserID}})
	push := next()
	Expect(push.Text(textPath)).To(Equal("@Bot ping"))
	token, err := jwt.Parse(strings.TrimPrefix(push.Header.Get("Authorization"), "Bearer "), func(*jwt.Token) (any, error) {
		return jwt.ParseRSAPublicKeyFromPEM([]byte(world.Do("GET", "/oauth2/v1/certs", nil, nil).Text(fake.SigningKeyID)))
	})
	Expect(err).NotTo(HaveOccurred())
	Expect(token.Claims.GetIssuer()).To(Equal(issuer))
},
	Entry("is signed by Chat for the project", "", "message.text", "chat@system.gserviceaccount.com"),
	Entry("has an ID token if the audience is the URL", "#app-url", "message.text", "https://accounts.google.com"),
	Entry("has another shape for an add-on", "#add-on", "chat.messagePayload.message.text", "https://accounts.google.com"),
)
