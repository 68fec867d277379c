package signal_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/signal"
)

func TestSignal(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Signal")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(signal.Dialect{}) })

func call(method string, params fields) rig.Answer {
	GinkgoHelper()
	if params["account"] == nil {
		params["account"] = world.Bot.UserID
	}
	if params["groupId"] == nil {
		params["recipient"] = world.Direct
	}
	answer := world.JSON("/api/v1/rpc", fields{"jsonrpc": "2.0", "id": "c1", "method": method, "params": params})
	Expect([]any{answer.Status, answer.Text("id")}).To(Equal([]any{http.StatusOK, "c1"}))
	return answer
}

func send(params fields) int64 { return call("send", params).Get("result.timestamp").Int() }

var _ = Describe("a send", func() {
	It("is a second message when it is repeated, with a later timestamp", func() {
		first := send(fields{"message": "hi"})
		Expect(send(fields{"message": "hi"})).To(BeNumerically(">", first))
		Expect(world.Ledger().Messages).To(HaveLen(2))
	})

	It("takes a flag with hyphens, and a list in the plural or as one value", func() {
		send(fields{"message": "hi", "text-style": "0:2:BOLD", "attachments": []string{"data:image/png;filename=a.png;base64,AQI="}, "noUrgent": true})
		Expect(world.LastMessage()).To(And(
			HaveField("Forms", fake.FormMarkup|fake.FormImage), HaveField("Silent", true),
			HaveField("Files", ConsistOf(fake.File{Name: "a.png", MimeType: "image/png", Data: []byte{1, 2}}))))
	})

	It("reads a file's name in a data URI as URL-encoded", func() {
		send(fields{"attachment": "data:text/plain;filename=50%25+off%2C%20now.txt;base64,AQI="})
		Expect(world.LastMessage().Files).To(ConsistOf(HaveField("Name", "50% off, now.txt")))
	})

	It("quotes only with the right author", func() {
		asked := world.Say(fake.Message{Chat: world.Group, Text: "Well?"})
		for author, want := range map[string]string{world.Bot.Human(): asked, world.Bot.UserID: ""} {
			send(fields{"groupId": world.Group, "message": "Yes", "quoteTimestamp": asked, "quoteAuthor": author})
			Expect(world.LastMessage().ReplyTo).To(Equal(want))
		}
	})

	It("gives an edit a new timestamp, by which the message can then be deleted", func() {
		sent := send(fields{"message": "one"})
		edited := send(fields{"message": "two", "editTimestamp": sent})
		Expect(edited).To(BeNumerically(">", sent))
		call("remoteDelete", fields{"targetTimestamp": edited})
		Expect(world.Ledger().Messages).To(ConsistOf(And(HaveField("Text", "two"), HaveField("Deleted", true))))
	})

	DescribeTable("fails with status 200", func(params fields, code int, message string) {
		answer := call("send", params)
		Expect(answer.Get("error.code").Int()).To(BeEquivalentTo(code))
		Expect(answer.Text("error.message")).To(ContainSubstring(message))
		Expect(world.Ledger().Messages).To(BeEmpty())
	},
		Entry("for another account", fields{"account": "+1", "message": "hi"}, -32602, "account does not exist"),
		Entry("for an unknown group", fields{"groupId": "AA==", "message": "hi"}, -1, "Group not found"),
		Entry("when it is empty", fields{"message": ""}, -1, "empty message"),
		Entry("for a quote with no author", fields{"message": "hi", "quoteTimestamp": 1}, -1, "Quote author"),
		Entry("for a style that does not exist", fields{"message": "hi", "textStyle": "0:2:LOUD"}, -1, "textStyle"),
		Entry("for a file that is no regular one", fields{"attachment": "."}, -32603, "AttachmentInvalidException"),
	)

	It("has a rate limit's wait in the recipient's result", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: time.Minute})
		Expect(call("send", fields{"message": "hi"}).Get("error.[code,data.response.results.0.type,data.response.results.0.retryAfterSeconds]").Raw).
			To(MatchJSON(`[-5,"RATE_LIMIT_FAILURE",60]`))
	})
})

var _ = Describe("the daemon", func() {
	It("refuses with a bare status what is no call", func() {
		Expect(world.Do(http.MethodGet, "/api/v1/rpc", nil, nil).Status).To(Equal(http.StatusMethodNotAllowed))
		Expect(world.Send("/api/v1/rpc", "text/plain", []byte("{}")).Status).To(Equal(http.StatusUnsupportedMediaType))
		Expect(world.Do(http.MethodGet, "/api/v1/events?account=1", nil, nil).Status).To(Equal(http.StatusBadRequest))
	})

	It("records a method that the fake lacks as a gap", func() {
		call("sendReaction", fields{})
		Expect(world.LastRequest()).To(HaveField("Gap", true))
	})

	It("streams a message and its edit, but no backlog and none of its own sends", func() {
		world.Say(fake.Message{Chat: world.Group, Text: "too early"})
		stream := world.Events("/api/v1/events?account=" + url.QueryEscape(world.Bot.UserID))
		next := func(path string) string {
			event := stream.Event()
			Expect(event).To(HaveExactElements("event:receive", HavePrefix("data:{")))
			return gjson.Get(strings.TrimPrefix(event[1], "data:"), "envelope."+path).Raw
		}
		Eventually(world.Bot.Listening).Should(BeTrue())
		send(fields{"groupId": world.Group, "message": "mine"})
		id := world.Say(fake.Message{Chat: world.Group, Text: "hi", Mentions: []string{world.Bot.UserID}})
		Expect(next("dataMessage.[message,mentions.0.number,groupInfo.groupId]")).
			To(MatchJSON(fake.Encode([]string{"\ufffc hi", world.Bot.UserID, world.Group})))
		world.Reword(world.Group, id, "hello")
		Expect(next("editMessage.targetSentTimestamp")).To(Equal(id))
	})
})
