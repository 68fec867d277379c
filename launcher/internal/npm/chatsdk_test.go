package npm_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/slack"
	"github.com/conform/conform/fakeplatforms/telegram"
	"github.com/conform/conform/lifecycle"
)

var _ = Describe("Chat SDK's Slack adapter", Ordered, ContinueOnFailure, func() {
	var (
		adapter published
		b       *bot
	)
	BeforeAll(func() { adapter = startPublished("@chat-adapter/slack@4.41.1", slack.Dialect{}) })
	BeforeEach(func() {
		b = adapter.open(`{"webClientOptions": {"retryConfig": {"retries": 0}, "rejectRateLimitedCalls": true}}`)
	})

	itSendsLikeAnyAdapter(&b)

	It("declares threads, and no replies", func() {
		Expect(adapter.Describe().Capabilities).To(Equal(lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{Markdown: true, MaxLength: 6000},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true},
			Cards:       true,
			Threads:     lifecycle.ThreadCapabilities{NativeThread: true},
			Live:        lifecycle.LiveCapabilities{Edit: true, Delete: true},
			Delivery:    lifecycle.DeliveryCapabilities{Direct: true},
			Receive:     lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckImmediate}},
		}))
	})

	It("hands over plain text as text, and not as Slack's markup", func() {
		const text = "*not bold* &amp; <!channel>"
		b.sent(lifecycle.Payload{Text: text})
		Expect(b.last()).To(And(HaveField("Text", text), HaveField("MassMention", false)))
	})

	It("delivers through Slack's own stream", func(ctx context.Context) {
		b.enterThread()
		b.message.Sender, b.message.Payloads = &lifecycle.Sender{ID: b.last().Sender}, []lifecycle.Payload{{Text: "one\n*two*"}}
		parts, err := b.adapter.Deliver(ctx, lifecycle.DeliverRequest{Message: b.message})
		Expect(err).NotTo(HaveOccurred())
		Expect(parts).To(ConsistOf(HaveField("PlatformMessageID", b.last().ID)))
		Expect(b.last().Text).To(Equal("one\n*two*"))
		Expect(b.Ledger().Requests).To(ContainElement(HaveField("Endpoint", "chat.stopStream")))
	})

	It("names what had landed when a later payload of a delivery fails", func(ctx context.Context) {
		b.Arm(fake.Post, fake.Fault{}, refusal("not-in-channel"))
		b.message.Payloads = []lifecycle.Payload{hello, hello}
		_, err := b.adapter.Deliver(ctx, lifecycle.DeliverRequest{Message: b.message})
		Expect(err).To(And(failure(lifecycle.KindPermission, lifecycle.SentNo), HaveField("Parts", ConsistOf(HaveField("PlatformMessageID", b.last().ID)))))
	})

	It("gives no id for an upload", func() {
		Expect(b.sent(upload(lifecycle.AttachmentFile, ""))).To(Equal([]lifecycle.Part{{Kind: lifecycle.UnitMedia}}))
	})

	It("reports a file with text as two parts", func() {
		Expect(b.sent(upload(lifecycle.AttachmentImage, "look"))).To(HaveExactElements(
			HaveField("PlatformMessageID", ""), HaveField("PlatformMessageID", b.last().ID)))
		Expect(b.Ledger().Messages).To(HaveLen(2))
	})

	It("does not say that nothing was sent when the text after a file is refused", func() {
		b.Arm(fake.Post, fake.Fault{}, refusal("not-in-channel"))
		Expect(b.send(upload(lifecycle.AttachmentFile, "look"))).Error().To(failure(lifecycle.KindPermission, lifecycle.SentMaybe))
		Expect(b.Ledger().Messages).To(HaveLen(1))
	})

	It("reads the refusal that the adapter wraps", func() {
		b.Arm(fake.Post, refusal("blocks"))
		Expect(b.send(lifecycle.Payload{Card: &lifecycle.Card{Title: "Deploy"}})).Error().To(failure(lifecycle.KindInvalidPayload, lifecycle.SentNo))
	})

	It("leaves the client's own retries alone", func() {
		b = adapter.open(`{}`)
		b.Arm(fake.Post, fake.Fault{Kind: fake.CloseAfter})
		b.sent(hello)
		Expect(b.Ledger().Messages).To(HaveLen(2))
	})

	DescribeTable("reads errors", readsError(&b),
		Entry("a revoked token", refusal("token-revoked"), lifecycle.KindAuth, lifecycle.SentNo),
		Entry("a missing scope", refusal("missing-scope"), lifecycle.KindPermission, lifecycle.SentNo),
		Entry("no such channel", refusal("channel-not-found"), lifecycle.KindNotFound, lifecycle.SentNo),
		Entry("an outage", refusal("service-unavailable"), lifecycle.KindTransient, lifecycle.SentNo),
		Entry("an error that may follow the post", refusal("internal-error"), lifecycle.KindTransient, lifecycle.SentMaybe),
		Entry("a web page", fake.Fault{Kind: fake.Portal}, lifecycle.KindUnknown, lifecycle.SentMaybe),
	)
})

var _ = Describe("Chat SDK's Telegram adapter", Ordered, ContinueOnFailure, func() {
	var (
		adapter published
		b       *bot
	)
	BeforeAll(func() { adapter = startPublished("@chat-adapter/telegram@4.41.1", telegram.Dialect{}) })
	BeforeEach(func() { b = adapter.open(`{}`) })

	itSendsLikeAnyAdapter(&b)

	It("declares replies, topics, its limit and its waits", func() {
		Expect(adapter.Describe().Capabilities).To(Equal(lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{Markdown: true, MaxLength: 4096},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true},
			Cards:       true,
			Threads:     lifecycle.ThreadCapabilities{Reply: true, Topic: true},
			Live:        lifecycle.LiveCapabilities{Edit: true, Delete: true},
			Delivery:    lifecycle.DeliveryCapabilities{RetryAfter: true, Direct: true},
			Receive:     lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		}))
	})

	It("replies, and names only a reply that Telegram made", func() {
		question := b.Say(fake.Message{Chat: b.message.Target.ID, Text: "ping"})
		b.message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: question}
		Expect(b.sent(hello)).To(ConsistOf(HaveField("ReplyToID", question)))
		Expect(b.last().ReplyTo).To(Equal(question))

		b.message.Relation.ReplyToID = "999999"
		Expect(b.sent(hello)).To(ConsistOf(HaveField("ReplyToID", "")))
	})

	It("sends an image as a photo", func() {
		b.sent(upload(lifecycle.AttachmentImage, "look"))
		Expect(b.last()).To(And(HaveField("Forms", fake.FormImage), HaveField("Text", "look")))
	})

	It("sends a file by its URL", func() {
		url := b.Host(fake.File{Name: "report.pdf", MimeType: "application/pdf", Data: []byte("%PDF")})
		b.sent(lifecycle.Payload{Attachments: []lifecycle.Attachment{{Kind: lifecycle.AttachmentFile, URL: url}}})
		Expect(b.last().Files).To(ConsistOf(HaveField("Data", []byte("%PDF"))))
	})

	DescribeTable("reads errors", readsError(&b),
		Entry("a bad token", refusal("unauthorized"), lifecycle.KindAuth, lifecycle.SentNo),
		Entry("a block", refusal("blocked"), lifecycle.KindPermission, lifecycle.SentNo),
		Entry("any 400", refusal("chat-not-found"), lifecycle.KindInvalidPayload, lifecycle.SentNo),
	)
})

func readsError(b **bot) func(fake.Fault, lifecycle.FailureKind, lifecycle.Sent) {
	return func(fault fake.Fault, kind lifecycle.FailureKind, sent lifecycle.Sent) {
		(*b).Arm(fake.Post, fault)
		Expect((*b).send(hello)).Error().To(failure(kind, sent))
		Expect((*b).Ledger().Requests).To(HaveLen(1))
	}
}

func itSendsLikeAnyAdapter(current **bot) {
	var b *bot
	BeforeEach(func() { b = *current })

	It("sends text, and gives the platform's own id", func() {
		Expect(b.sent(hello)).To(ConsistOf(HaveField("PlatformMessageID", b.last().ID)))
		Expect(b.last()).To(And(HaveField("Text", "hello"), HaveField("Chat", b.message.Target.ID)))
	})

	It("sends markdown", func() {
		b.sent(lifecycle.Payload{Text: "**bold**", Format: lifecycle.Markdown})
		Expect(b.last()).To(And(HaveField("Text", "bold"), HaveField("Forms", fake.FormMarkup)))
	})

	It("sends a card, with the text beside it", func() {
		b.sent(lifecycle.Payload{Text: "Look", Card: &lifecycle.Card{Title: "Deploy", Text: "Ready", Buttons: []lifecycle.Button{
			{Label: "Approve", Value: "yes"}, {Label: "Logs", URL: "https://logs.test/1"},
		}}})
		Expect(b.last().Text).To(MatchRegexp(`(?s)Deploy.*Look.*Ready.*Approve.*Logs`))
		Expect(b.last().Links).To(ConsistOf("https://logs.test/1"))
	})

	It("uploads a file from its path", func() {
		b.sent(upload(lifecycle.AttachmentFile, ""))
		Expect(b.last().Files).To(ConsistOf(And(HaveField("Name", "chart.png"), HaveField("Data", HaveSuffix("bytes")))))
	})

	It("sends nothing when a file cannot be read", func() {
		payload := upload(lifecycle.AttachmentFile, "look")
		payload.Attachments[0].Path += ".gone"
		Expect(b.send(payload)).Error().To(failure(lifecycle.KindInvalidPayload, lifecycle.SentNo))
		Expect(b.Ledger().Requests).To(BeEmpty())
	})

	It("sends into a thread, and edits and deletes by the part", func(ctx context.Context) {
		thread := b.enterThread()
		parts := b.sent(hello)
		Expect(parts).To(ConsistOf(And(HaveField("ThreadID", thread), HaveField("ReplyToID", ""))))
		Expect(b.last().Thread).To(Equal(thread))

		unit := sendRequest(b.message, lifecycle.Payload{Text: "edited"}).Unit
		Expect(b.adapter.Edit(ctx, lifecycle.EditRequest{Message: b.message, Part: parts[0], Unit: unit})).To(Equal(parts))
		Expect(b.last().Text).To(Equal("edited"))

		Expect(b.adapter.Delete(ctx, lifecycle.DeleteRequest{Target: b.message.Target, Part: parts[0]})).To(Succeed())
		Expect(b.last()).To(HaveField("Deleted", true))
	})

	It("reports the wait of a rate limit", func() {
		b.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: 7 * time.Second})
		Expect(b.send(hello)).Error().To(And(failure(lifecycle.KindRateLimit, lifecycle.SentNo), HaveField("RetryAfterMs", int64(7000))))
	})

	It("knows that a refused connection sent nothing", func() {
		b.Unplug()
		Expect(b.send(hello)).Error().To(failure(lifecycle.KindTransient, lifecycle.SentNo))
	})

	DescribeTable("cannot tell whether a post landed", readsError(current),
		Entry("after a closed socket", fake.Fault{Kind: fake.CloseAfter}, lifecycle.KindTransient, lifecycle.SentMaybe),
		Entry("after a 500", fake.Fault{Kind: fake.ServerErrorAfter}, lifecycle.KindTransient, lifecycle.SentMaybe),
		Entry("after a proxy's 502", fake.Fault{Kind: fake.ProxyAfter}, lifecycle.KindTransient, lifecycle.SentMaybe),
	)
}
