package slack_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

var _ = Describe("an upload", func() {
	var id, path string
	complete := func(given fields) rig.Answer {
		given["files"] = []fields{{"id": id}}
		return call("files.completeUploadExternal", given)
	}
	BeforeEach(func() {
		ticket := call("files.getUploadURLExternal", fields{"filename": "a.png", "length": 3})
		id, path = ticket.Text("file_id"), strings.TrimPrefix(ticket.Text("upload_url"), world.URL())
	})

	It("shows only at its third step, whose answer has no ts", func() {
		thread := world.Say(fake.Message{Chat: world.Group, OpensThread: true})
		Expect(path).NotTo(ContainSubstring(world.Bot.Secret))
		Expect(world.Multipart(path, fields{"body": []byte("abc")}).Body).To(Equal("OK - 3"))
		answer := complete(fields{"channel_id": world.Group, "thread_ts": thread, "initial_comment": "*look*"})

		shared := world.LastMessage()
		Expect(shared).To(And(HaveField("Text", "look"), HaveField("Thread", thread), HaveField("IDWithheld", true),
			HaveField("Aliases", ConsistOf(id)), HaveField("Forms", fake.FormImage|fake.FormMarkup)))
		Expect(shared.Files).To(ConsistOf(fake.File{Name: "a.png", MimeType: "image/png", Data: []byte("abc")}))
		Expect(answer.Body).NotTo(ContainSubstring(shared.ID))
		Expect(world.Ledger().Requests).To(HaveExactElements(
			HaveField("Effect", fake.Upload), HaveField("Effect", fake.Transfer), HaveField("Effect", fake.Post)))

		Expect(call("files.info", fields{"file": id}).Text("file.shares.public." + world.Group + ".0.ts")).To(Equal(shared.ID))
		Expect(call("conversations.replies", fields{"ts": thread}).Text("messages.1.files.0.id")).To(Equal(id))
	})

	It("is completed once, and only after its bytes have come", func() {
		to := fields{"channel_id": world.Group}
		expectError(complete(to), "file_not_found")
		world.Send(path, "application/x-www-form-urlencoded", []byte("a%b"))
		world.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorBefore})
		Expect(complete(to).Status).To(Equal(500))
		Expect(complete(to).Text("files.0.id")).To(Equal(id))
		expectError(complete(to), "file_not_found")
		Expect(world.Ledger().Messages).To(HaveLen(1))
	})

	It("stays private with no channel, until an image block shows it", func() {
		world.Send(path, "image/png", []byte("abc"))
		link := complete(fields{}).Text("files.0.url_private")
		Expect(world.Ledger().Messages).To(BeEmpty())
		post(fields{"blocks": []fields{{"type": "image", "alt_text": "a", "slack_file": fields{"url": link}}}})
		Expect(world.LastMessage().Files).To(ConsistOf(HaveField("Name", "a.png")))
	})

	It("gets a 404 at a URL that was never issued", func() {
		Expect(world.Send(path+"0", "image/png", []byte("abc")).Status).To(Equal(404))
		Expect(world.Send("/upload/v1/nobody/"+id, "image/png", []byte("abc")).Status).To(Equal(404))
	})
})
