package slack_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("a stream", func() {
	var root, ts string
	BeforeEach(func() {
		root = world.Say(fake.Message{Chat: world.Group, Text: "hi"})
		ts = call("chat.startStream", fields{
			"thread_ts": root, "recipient_user_id": world.Bot.Human(), "recipient_team_id": world.Bot.Settings()["teamId"],
			"markdown_text": "**a", "metadata": origin,
		}).Text("ts")
	})

	It("joins its deltas as Markdown, and takes blocks and metadata only at its stop", func() {
		call("chat.appendStream", fields{"ts": ts, "metadata": origin, "chunks": []fields{{"type": "markdown_text", "text": "b**"}, {"type": "plan_update", "title": "x"}}})
		Expect(world.LastMessage()).To(And(HaveField("Text", "ab"), HaveField("Streaming", true), HaveField("Tag", BeEmpty())))
		stopped := call("chat.stopStream", fields{"ts": ts, "markdown_text": " c", "metadata": origin, "blocks": []fields{{"type": "markdown", "text": "d"}}})
		Expect(stopped.Text("message.thread_ts")).To(Equal(root))
		Expect(world.LastMessage()).To(And(HaveField("Text", "ab c\nd"), HaveField("Streaming", false), HaveField("Tag", MatchJSON(origin))))
		expectError(call("chat.stopStream", fields{"ts": ts}), "message_not_in_streaming_state")
	})

	It("needs a thread and, in a channel, a recipient", func() {
		expectError(call("chat.startStream", nil), "invalid_arguments")
		expectError(call("chat.startStream", fields{"thread_ts": "1.000000"}), "thread_not_found")
		expectError(call("chat.startStream", fields{"thread_ts": root}), "missing_recipient_team_id")
		expectError(call("chat.startStream", fields{"thread_ts": root, "recipient_team_id": "T1"}), "missing_recipient_user_id")
		call("chat.startStream", fields{"channel": world.Direct, "thread_ts": world.Say(fake.Message{Chat: world.Direct})})
		Expect(world.LastMessage()).To(And(HaveField("Chat", world.Direct), HaveField("Streaming", true)))
	})

	It("cannot be updated until it closes, five minutes after its start", func() {
		world.Skip(4 * time.Minute)
		Expect(call("chat.appendStream", fields{"ts": ts, "markdown_text": "b"}).Text("ok")).To(Equal("true"))
		expectError(call("chat.update", fields{"ts": ts, "text": "c"}), "streaming_state_conflict")
		world.Skip(time.Minute)
		expectError(call("chat.appendStream", fields{"ts": ts, "markdown_text": "c"}), "message_not_in_streaming_state")
		Expect(world.LastMessage().Streaming).To(BeTrue())
		call("chat.update", fields{"ts": ts, "text": "c"})
		Expect(world.LastMessage()).To(And(HaveField("Text", "c"), HaveField("Streaming", false)))
	})

	It("stays as it was after a write that is refused or not applied", func() {
		expectError(call("chat.appendStream", fields{"ts": ts}), "no_text")
		expectError(call("chat.appendStream", fields{"ts": ts, "markdown_text": strings.Repeat("b", 12_001)}), "msg_too_long")
		expectError(call("chat.appendStream", fields{"ts": root, "markdown_text": "b"}), "message_not_owned_by_app")
		world.Arm(fake.Edit, fake.Fault{Kind: fake.ServerErrorBefore})
		call("chat.stopStream", fields{"ts": ts, "markdown_text": "b"})
		call("chat.stopStream", fields{"ts": ts, "markdown_text": "c**"})
		Expect(world.LastMessage().Text).To(Equal("ac"))
	})

	It("is not found once it is deleted", func() {
		call("chat.delete", fields{"ts": ts})
		expectError(call("chat.stopStream", fields{"ts": ts}), "message_not_found")
	})
})
