package nextcloudtalk_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/nextcloudtalk"
)

func TestNextcloudTalk(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Nextcloud Talk")
}

const api = "/ocs/v2.php/apps/spreed/api/"

var (
	world  *rig.Rig
	random = strings.Repeat("r", 32)
)

var _ = BeforeEach(func() { world = rig.New(nextcloudtalk.Dialect{}) })

func ocsHeader() http.Header {
	return http.Header{"Ocs-Apirequest": {"true"}, "Accept": {"application/json"}, "Content-Type": {"application/json"}}
}

func signedBy(bot *fake.Account, signed string) http.Header {
	header := ocsHeader()
	header.Set("X-Nextcloud-Talk-Bot-Random", random)
	header.Set("X-Nextcloud-Talk-Bot-Signature", hex.EncodeToString(fake.HMAC(bot.Token, random, signed)))
	return header
}

func post(room string, header http.Header, body rig.Fields) rig.Answer {
	GinkgoHelper()
	return world.Do("POST", api+"v1/bot/"+room+"/message", header, fake.Encode(body))
}

func read(path, password string) rig.Answer {
	GinkgoHelper()
	request := http.Request{Header: ocsHeader()}
	request.SetBasicAuth(world.Bot.Connection["apiUser"], password)
	return world.Do("GET", api+path, request.Header, nil)
}

var _ = Describe("a bot's send", func() {
	hi := rig.Fields{"message": "hi", "referenceId": "k"}

	It("is that of the bot whose secret signed its text, gets no id, and posts again when repeated", func() {
		second := world.AddAccount()
		for range 2 {
			Expect(post(world.Group, signedBy(second, "hi"), hi).Body).To(MatchJSON(`{"ocs": {"meta": {"status": "ok", "statuscode": 201, "message": "OK"}, "data": null}}`))
		}
		Expect(world.Ledger().Messages).To(And(HaveLen(2), HaveEach(And(HaveField("Sender", second.UserID), HaveField("IDWithheld", true)))))
	})

	It("is unauthorized if it signs the body, or names an unknown room", func() {
		Expect(post(world.Group, signedBy(world.Bot, string(fake.Encode(hi))), hi).Status).To(Equal(401))
		Expect(post("nowhere", signedBy(world.Bot, "hi"), hi).Status).To(Equal(401))
		Expect(world.Ledger().Messages).To(BeEmpty())
	})

	DescribeTable("is answered", func(message string, replyTo, status int) {
		Expect(post(world.Group, signedBy(world.Bot, message), rig.Fields{"message": message, "replyTo": replyTo}).Status).To(Equal(status))
	},
		Entry("201 at the limit", strings.Repeat("é", 32000), 0, 201),
		Entry("413 past it", strings.Repeat("a", 32001), 0, 413),
		Entry("400 if it is blank", " \n", 0, 400),
		Entry("400 if it answers an unknown message", "hi", 7, 400),
	)

	DescribeTable("needs a header", func(name string, status int, body string) {
		header := signedBy(world.Bot, "hi")
		header.Del(name)
		Expect(post(world.Group, header, hi)).To(And(HaveField("Status", status), HaveField("Body", ContainSubstring(body))))
	},
		Entry(nil, "Accept", 201, "<statuscode>201</statuscode>"),
		Entry(nil, "OCS-APIRequest", 412, "CSRF"),
		Entry(nil, "X-Nextcloud-Talk-Bot-Random", 400, "failure"),
	)

	It("is found by a user, page by page, and not with the bot's secret", func() {
		post(world.Group, signedBy(world.Bot, "hi"), hi)
		world.Say(fake.Message{Chat: world.Group, Text: "later"})
		path, password := "v1/chat/"+world.Group+"?lookIntoFuture=0&limit=1&lastKnownMessageId=", world.Bot.Connection["apiPassword"]
		older := func(page rig.Answer) rig.Answer { return read(path+page.Header.Get("X-Chat-Last-Given"), password) }
		second := older(read(path, password))
		Expect([]string{second.Text("ocs.data.0.actorType"), second.Text("ocs.data.0.referenceId")}).To(Equal([]string{"bots", "k"}))
		Expect(older(second).Status).To(Equal(304))
		Expect(read(path, world.Bot.Token).Status).To(Equal(401))
	})
})

var _ = Describe("a push", func() {
	It("is signed over its body, never repeated, and never about a bot's message", func() {
		pushes := make(chan string, 9)
		secret := world.Bot.Token
		hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Header.Get("X-Nextcloud-Talk-Signature") == hex.EncodeToString(fake.HMAC(secret, r.Header.Get("X-Nextcloud-Talk-Random"), string(body))) {
				pushes <- gjson.Get(gjson.GetBytes(body, "object.content").Str, "message").Str
			}
			w.WriteHeader(http.StatusNoContent)
		}))
		DeferCleanup(hook.Close)
		Expect(world.Bot.Reach(hook.URL)).To(Succeed())
		post(world.Group, signedBy(world.Bot, "hi"), rig.Fields{"message": "hi"})
		world.Say(fake.Message{Chat: world.Group, Text: "ping"})
		Eventually(pushes, time.Minute).Should(Receive(Equal("ping")))
		Eventually(world.Bot.OwesAck, time.Minute).Should(BeFalse())
		world.Skip(time.Hour)
		Expect(world.Ledger().Handovers).To(HaveExactElements(HaveField("Stage", fake.Offered), HaveField("Stage", fake.Missed)))
	})
})
