package qa_test

import (
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

func TestQA(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "QA channel")
}

type fields = rig.Fields

var _ = Describe("the QA channel", func() {
	var world *rig.Rig
	BeforeEach(func() { world = rig.New(qa.Dialect{}) })
	call := func(operation string, given fields) rig.Answer {
		all := fields{"chat": world.Group}
		maps.Copy(all, given)
		return world.JSON("/v1/"+operation, all)
	}

	It("shows Markdown and buttons as a reader sees them", func() {
		call("post", fields{"text": "**a** [b](https://example.com/b)", "markdown": true, "buttons": []fields{{"label": "c", "url": "https://example.com/c"}}})
		Expect(world.LastMessage()).To(And(HaveField("Text", "a b\nc"), HaveField("Forms", fake.FormMarkup|fake.FormCard),
			HaveField("Links", ConsistOf("https://example.com/b", "https://example.com/c"))))
	})

	It("posts a silent reply with a quote in a thread", func() {
		first := world.Say(fake.Message{Chat: world.Group, Text: "what now?"})
		call("post", fields{"text": "a", "thread": first, "replyTo": first, "quote": "now", "silent": true})
		Expect(world.LastMessage()).To(And(HaveField("Thread", first), HaveField("ReplyTo", first), HaveField("Quote", "now"), HaveField("Silent", true)))
		Expect(call("post", fields{"text": "a", "replyTo": first, "quote": "who"}).Text("error")).To(Equal("bad-quote"))
	})

	It("posts a reply to a deleted message as an ordinary one", func() {
		call("post", fields{"text": "a", "replyTo": world.Say(fake.Message{Chat: world.Group, Deleted: true})})
		Expect(world.LastMessage()).To(And(HaveField("Text", "a"), HaveField("ReplyTo", "")))
	})

	It("posts a file that was uploaded or is hosted, with a short caption", func() {
		id := world.Send("/v1/upload?name=a.ogg", "audio/ogg", []byte("abc")).Text("id")
		Expect(call("post", fields{"file": id, "fileKind": "voice", "text": strings.Repeat("a", 501)}).Text("error")).To(Equal("too-long"))
		call("post", fields{"file": id, "fileKind": "voice"})
		call("post", fields{"file": world.Host(fake.File{Name: "b c.png"}), "fileKind": "image"})
		Expect(world.Ledger().Messages).To(HaveExactElements(
			And(HaveField("Forms", fake.FormVoice), HaveField("Files", ConsistOf(fake.File{Name: "a.ogg", MimeType: "audio/ogg", Data: []byte("abc")}))),
			And(HaveField("Forms", fake.FormImage), HaveField("Files", ConsistOf(HaveField("Name", "b c.png")))),
		))
	})

	DescribeTable("refuses a bad request",
		func(operation string, given fields, status int, code string) {
			answer := call(operation, given)
			Expect([]any{answer.Status, answer.Text("error")}).To(Equal([]any{status, code}))
		},
		Entry("with blank text", "post", fields{"text": " "}, 400, "empty-message"),
		Entry("with long text", "post", fields{"text": strings.Repeat("a", 2001)}, 400, "too-long"),
		Entry("with a field of the wrong type", "post", fields{"text": 1}, 400, "bad-request"),
		Entry("for an unknown chat", "post", fields{"chat": "x", "text": "a"}, 404, "chat-not-found"),
		Entry("for an unknown thread", "post", fields{"thread": "x", "text": "a"}, 404, "message-not-found"),
		Entry("for an unknown file", "post", fields{"file": "x", "fileKind": "file"}, 404, "file-not-found"),
		Entry("for an unknown operation", "send", nil, 404, "unknown-path"),
	)

	It("lets only its author edit and delete a message", func() {
		id := call("post", fields{"text": "a"}).Text("id")
		call("edit", fields{"id": id, "text": "b"})
		call("delete", fields{"id": id})
		Expect(world.LastMessage()).To(And(HaveField("Text", "b"), HaveField("Edited", true), HaveField("Deleted", true)))
		Expect(call("delete", fields{"id": id}).Status).To(Equal(200))
		Expect(call("edit", fields{"id": id, "text": "c"}).Status).To(Equal(404))
		Expect(call("delete", fields{"id": world.Say(fake.Message{Chat: world.Group})}).Status).To(Equal(403))
	})

	It("pages history newest first, with metadata and without what was deleted", func() {
		call("post", fields{"text": "a", "metadata": fields{"key": "k1"}})
		for i := range 101 {
			world.Say(fake.Message{Chat: world.Group, Deleted: i == 0})
		}
		first := call("history", nil)
		Expect(first.Get("[messages.#,more]").Raw).To(Equal("[100,true]"))
		second := call("history", fields{"before": first.Text("messages.99.id")})
		Expect(second.Get("[messages.#.metadata,more]").Raw).To(Equal(`[[{"key":"k1"}],false]`))
	})
})
