package lifecycle_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("sending", func() {
	var r *rig
	BeforeEach(func() { r = newRig(bare) })

	It("syncs the intent before each call to the adapter", func() {
		var seen []string
		r.before = func(_ context.Context, method string) error {
			r.store.Crash()
			seen = append(seen, method+" while "+string(r.stored("a").Status))
			return nil
		}
		Expect(r.send("a")).To(HaveField("PrimaryPlatformMessageID", "a"))
		Expect(seen).To(Equal([]string{"render while pending", "send while sending"}))
		r.store.Crash()
		Expect(r.stored("a").Status).To(Equal(StatusSent))
	})

	It("records a payload array as one intent, and sends nothing yet", func() {
		r.submit(say("alice", "a", "b", "c"))
		Expect(r.store.Unfinished()).To(ConsistOf(HaveField("Message.Payloads", HaveLen(3))))
		Expect(r.sends).To(BeEmpty())
	})

	It("names and numbers every part in the receipt", func() {
		receipt, err := r.send("a", "b")
		Expect(err).NotTo(HaveOccurred())
		Expect(receipt.PlatformMessageIDs).To(Equal([]string{"a", "b"}))
		Expect(receipt.Parts).To(Equal([]Part{part("a"), {PlatformMessageID: "b", Kind: UnitText, Index: 1}}))
	})

	It("resends only the missing units", func() {
		r.on("b", refused(KindTransient))
		r.submit(say("alice", "a", "b", "c"))
		r.drainUntilWait()
		r.restart()
		r.drain()
		Expect(r.posts).To(Equal([]string{"a", "b", "c"}))
	})

	It("tells a retry what has landed, and names it once in the receipt", func() {
		r.on("a", refused(KindTransient, part("x")), refused(KindTransient, part("x"), part("y")))
		Expect(r.send("a")).To(HaveField("PlatformMessageIDs", []string{"x", "y", "a"}))
		Expect(r.sends[1].Landed).To(Equal([]Part{part("x")}))
		Expect(r.sends[2].Landed).To(Equal([]Part{part("x"), part("y")}))
	})

	It("gives a partial receipt beside a failure", func() {
		r.on("b", refused(KindNotFound, part("half of b")))
		receipt, err := r.send("a", "b", "c")
		Expect(err).To(MatchError("not_found"))
		Expect(receipt.PlatformMessageIDs).To(Equal([]string{"a", "half of b"}))
	})

	It("keeps a unit's key across attempts, and gives the next unit another", func() {
		r.on("a", refused(KindTransient))
		Expect(r.send("a", "b")).Error().NotTo(HaveOccurred())
		key := r.sends[0].IdempotencyKey
		Expect(key).To(MatchRegexp(`^[a-z0-9]{24}$`))
		Expect(r.sends).To(HaveExactElements(
			HaveField("Attempt", 1),
			And(HaveField("Attempt", 2), HaveField("IdempotencyKey", key)),
			And(HaveField("Attempt", 1), Not(HaveField("IdempotencyKey", key))),
		))
	})

	It("keeps thread, reply, silence and origin beside every unit, after a restart too", func() {
		request := say("alice", "a", "b")
		message := &request.Message
		message.Relation = &Relation{Kind: RelationReply, ReplyToID: "7", ThreadID: "t"}
		message.Silent, message.Origin = true, GatewayFailure("missing_api_key")
		r.submit(request)
		r.restart()
		r.drain()
		Expect(r.sends).To(HaveExactElements(times(2, HaveField("Message", message.Envelope()))))
	})

	It("makes a unit of each payload for an adapter that does not render", func() {
		message := Message{Payloads: []Payload{{Text: "a"}, {Card: &Card{Title: "b"}}}}
		Expect(Render(ctx, console{}, RenderRequest{Message: message})).To(HaveField("Units", []Unit{
			{Kind: UnitText, Payload: []byte(`{"text":"a"}`), Required: true},
			{Index: 1, Kind: UnitCard, Payload: []byte(`{"card":{"title":"b"}}`), Required: true},
		}))
	})

	Describe("the same key twice", func() {
		It("returns the first receipt and sends nothing, after a restart too", func() {
			first, err := r.send("a")
			Expect(err).NotTo(HaveOccurred())
			r.restart()
			again := say("alice", "other words")
			again.IdempotencyKey = "a"
			Expect(r.Engine.Send(ctx, again)).To(Equal(first))
			Expect(r.sends).To(HaveLen(1))
		})

		It("returns the first failure", func() {
			r.on("a", refused(KindNotFound))
			Expect(r.send("a")).Error().To(MatchError("not_found"))
			Expect(r.send("a")).Error().To(MatchError("not_found"))
			Expect(r.sends).To(HaveLen(1))
		})

		It("is two sends on two accounts", func() {
			r.attach("other")
			other := say("alice", "a")
			other.Message.AccountID = "other"
			r.submit(say("alice", "a"), other)
			r.drain()
			Expect(r.posts).To(Equal([]string{"a", "a"}))
		})
	})

	DescribeTable("refuses a request", func(spoil func(*Request), complaint string) {
		request := say("alice", "a")
		spoil(&request)
		Expect(r.Engine.Send(ctx, request)).Error().To(MatchError(ContainSubstring(complaint)))
		Expect(r.store.Unfinished()).To(BeEmpty())
	},
		Entry("with no key", func(q *Request) { q.Message.ID = "" }, "idempotency key"),
		Entry("with no payloads", func(q *Request) { q.Message.Payloads = nil }, "no payloads"),
		Entry("with no target", func(q *Request) { q.Message.Target.ID = "" }, "no target"),
		Entry("with an unknown durability", func(q *Request) { q.Durability = "some" }, `durability "some"`),
		Entry("for an account with no adapter", func(q *Request) { q.Message.AccountID = "x" }, "call Attach"),
	)
})
