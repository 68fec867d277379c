package teams_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/teams"
)

func TestTeams(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Teams")
}

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(teams.Dialect{}) })

func activities(chat string) string {
	return "/amer/v3/conversations/" + url.PathEscape(chat) + "/activities"
}

func message(text string, entities ...rig.Fields) rig.Fields {
	return rig.Fields{"type": "message", "text": text, "entities": entities}
}

func put(id, text string) rig.Answer {
	GinkgoHelper()
	header := http.Header{"Authorization": {"Bearer " + world.Bot.Token}, "Content-Type": {"application/json"}}
	return world.Do("PUT", activities(world.Direct)+"/"+id, header, fake.Encode(message(text)))
}

var _ = Describe("the login", func() {
	logIn := func(id, secret string) rig.Answer {
		form := url.Values{"grant_type": {"client_credentials"}, "client_id": {id}, "client_secret": {secret}, "scope": {"https://api.botframework.com/.default"}}
		return world.Send("/tenant/oauth2/v2.0/token", "application/x-www-form-urlencoded", []byte(form.Encode()))
	}

	It("gives a token only for an app's id with its secret", func() {
		settings := world.Bot.Settings()
		Expect(logIn(settings["appId"], settings["token"]).Text("access_token")).To(Equal(world.Bot.Token))
		Expect(logIn(settings["appId"], "wrong").Text("error")).To(Equal("invalid_client"))
		Expect(logIn("wrong", settings["token"]).Text("error")).To(Equal("invalid_client"))
	})
})

var _ = Describe("an activity", func() {
	DescribeTable("shows its text", func(format, text, shown string) {
		Expect(world.JSON(activities(world.Direct), rig.Fields{"type": "message", "text": text, "textFormat": format}).Status).To(Equal(201))
		Expect(world.LastMessage().Text).To(Equal(shown))
	},
		Entry("as Markdown by default", "", "**a** b", "a b"),
		Entry("as typed", "plain", "**a** <b>", "**a** <b>"),
		Entry("as HTML", "xml", "<b>a</b> &amp;", "a &"),
	)

	It("joins a channel's thread by the conversation's id, or by the activity that it answers", func() {
		root := world.Say(fake.Message{Chat: world.Forum, Text: "root"})
		world.JSON(activities(world.Forum+";messageid="+root), message("a"))
		world.JSON(activities(world.Forum)+"/"+root, message("b"))
		world.JSON(activities(world.Forum), message("c"))
		Expect(world.Ledger().Messages[1:]).To(HaveExactElements(HaveField("Thread", root), HaveField("Thread", root), HaveField("Thread", "")))
	})

	It("quotes a message with a tag and its entity", func() {
		id := world.Say(fake.Message{Chat: world.Group, Text: "ping"})
		world.JSON(activities(world.Group), message(`<quoted messageId="`+id+`"/>pong`, rig.Fields{"type": "quotedReply", "quotedReply": rig.Fields{"messageId": id}}))
		Expect(world.LastMessage()).To(And(HaveField("ReplyTo", id), HaveField("Text", "pong")))
	})

	It("is split, and gets no id, if it has text beside a card", func() {
		both := message("text")
		both["attachments"] = []rig.Fields{{"contentType": "application/vnd.microsoft.card.adaptive", "content": rig.Fields{
			"body": []rig.Fields{{"type": "TextBlock", "text": "**card**"}},
		}}}
		Expect(world.JSON(activities(world.Direct), both)).To(And(HaveField("Status", 202), HaveField("Body", "{}")))
		Expect(world.Ledger().Messages).To(And(HaveExactElements(HaveField("Text", "text"), HaveField("Text", "card")), HaveEach(HaveField("IDWithheld", true))))
	})

	It("is a gap if it asks for consent to a file", func() {
		world.JSON(activities(world.Direct), rig.Fields{"type": "message", "attachments": []rig.Fields{{"contentType": "application/vnd.microsoft.teams.card.file.consent"}}})
		Expect(world.LastRequest()).To(HaveField("Gap", true))
	})

	It("cannot take the place of a person's message", func() {
		Expect(put(world.Say(fake.Message{Chat: world.Direct, Text: "mine"}), "yours").Status).To(Equal(403))
	})
})

var _ = Describe("a stream", func() {
	var id string
	chunk := func(chat, text string, sequence int) rig.Answer {
		info := rig.Fields{"type": "streaminfo", "streamType": "streaming", "streamId": id, "streamSequence": sequence}
		return world.JSON(activities(chat), rig.Fields{"type": "typing", "text": text, "entities": []rig.Fields{info}})
	}
	final := func() rig.Answer {
		return world.JSON(activities(world.Direct), message("done", rig.Fields{"type": "streaminfo", "streamType": "final", "streamId": id}))
	}
	BeforeEach(func() {
		id = ""
		id = chunk(world.Direct, "a", 1).Text("id")
	})

	It("shows each chunk in place, drops a late one with a 202, and ends once", func() {
		chunk(world.Direct, "a b c", 3)
		Expect(chunk(world.Direct, "a b", 2)).To(And(HaveField("Status", 202), HaveField("Body", ContainSubstring("SequenceOrder"))))
		Expect(world.LastMessage()).To(And(HaveField("Text", "a b c"), HaveField("Streaming", true)))
		Expect(final().Status).To(Equal(202))
		Expect(final().Text("error.message")).To(ContainSubstring("already completed"))
		Expect(world.Ledger().Messages).To(ConsistOf(And(HaveField("Text", "done"), HaveField("Streaming", false))))
	})

	It("can only be edited after two minutes", func() {
		world.Skip(2 * time.Minute)
		Expect(final().Text("error.message")).To(ContainSubstring("exceeded streaming time"))
		Expect(put(id, "done").Status).To(Equal(200))
		Expect(world.LastMessage()).To(And(HaveField("Text", "done"), HaveField("Streaming", false)))
	})

	It("is not allowed in a group", func() {
		id = ""
		Expect(chunk(world.Group, "a", 1).Text("error.message")).To(Equal("Content stream is not allowed"))
	})
})

var _ = It("pushes from a channel only what mentions the bot, in the thread that it starts", func() {
	next := world.Pushes()
	world.Say(fake.Message{Chat: world.Forum, Text: "chatter"})
	id := world.Say(fake.Message{Chat: world.Forum, Text: "ping", Mentions: []string{world.Bot.UserID}})
	push := next()
	Expect(push.Text("text")).To(Equal("<at>Bot</at> ping"))
	Expect(push.Text("conversation.id")).To(Equal(world.Forum + ";messageid=" + id))
})
