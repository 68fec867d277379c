package protocol_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

// expectToFitSchema checks the requests among one side's lines, and the answers among the other's.
func expectToFitSchema(asking, answering string) {
	GinkgoHelper()
	fits := func(definition string, value gjson.Result) {
		GinkgoHelper()
		Expect(protocol.Validate(definition, []byte(value.Raw))).To(Succeed(), "%s: %s", definition, value.Raw)
	}
	unanswered := map[int64]string{}
	for line := range strings.Lines(asking) {
		if request := gjson.Parse(line); request.Get("method").Exists() {
			unanswered[request.Get("id").Int()] = request.Get("method").Str
			fits(request.Get("method").Str+".params", request.Get("params"))
		}
	}
	for line := range strings.Lines(answering) {
		answer := gjson.Parse(line)
		if answer.Get("method").Exists() {
			continue
		}
		method := unanswered[answer.Get("id").Int()]
		Expect(method).NotTo(BeEmpty(), "%s answers nothing", line)
		delete(unanswered, answer.Get("id").Int())
		if answer.Get("result").Exists() {
			fits(method+".result", answer.Get("result"))
			continue
		}
		fits("error", answer.Get("error"))
		if answer.Get("error.code").Int() == -32000 {
			fits("failure", answer.Get("error.data"))
		}
	}
	Expect(unanswered).To(BeEmpty())
}

var _ = Describe("Serve and Connect", func() {
	var (
		s      *stub
		g      *stubGateway
		client *protocol.Client
		remote lifecycle.Adapter
	)
	target := lifecycle.Target{Kind: lifecycle.TargetThread, ID: "c", ThreadID: "t"}
	message := lifecycle.Message{
		ID: "m", Direction: lifecycle.Outbound, Target: target, Silent: true, Origin: lifecycle.GatewayFailure("missing_api_key"),
		Relation: &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: "7"},
		Payloads: []lifecycle.Payload{
			{Text: "<b>\n\u2028👋", Format: lifecycle.Markdown, Attachments: []lifecycle.Attachment{{Kind: lifecycle.AttachmentImage, Path: "a.png"}}},
			{Card: &lifecycle.Card{Title: "Go on?", Buttons: []lifecycle.Button{{Label: "Yes", Value: "y"}}}},
		},
	}
	unit := lifecycle.Unit{Index: 1, Kind: lifecycle.UnitText, Payload: []byte(`{"text":"hi"}`), Required: true}
	parts := []lifecycle.Part{{PlatformMessageID: "8", Kind: lifecycle.UnitText, EditToken: "e", Raw: []byte(`{"ok":true}`)}}
	key := lifecycle.WriteKey("m")
	send := lifecycle.SendRequest{Message: message.Envelope(), Unit: unit, IdempotencyKey: key, Attempt: 2, Landed: parts}
	hook := lifecycle.HookRequest{Message: message, Receipt: lifecycle.Receipt{PlatformMessageIDs: []string{"8"}, Parts: parts, SentAt: 5}}

	hasHeard := func(method string, request any) {
		GinkgoHelper()
		Expect(s.heard).To(Receive(Equal(heard{method, request})))
	}

	BeforeEach(func() {
		s, g = newStub(), newStubGateway()
		s.description = lifecycle.Description{Name: "stub", Version: "1.2", Platform: "qa", Capabilities: lifecycle.Capabilities{
			Text: lifecycle.TextCapabilities{MaxLength: 10}, Delivery: lifecycle.DeliveryCapabilities{Reconcile: true, Direct: true, Prepared: true}, Origin: "native",
			Live:    lifecycle.LiveCapabilities{NativeStream: true, Progress: true, StaleAfterMs: 9, FreshOnNotFound: true},
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckManual}},
		}}
		var requests, answers bytes.Buffer
		p := newPeer()
		served := start(func() (any, error) {
			return nil, protocol.Serve(ctx, s, io.TeeReader(p.in, &requests), io.MultiWriter(&answers, p.out))
		})
		DeferCleanup(func() {
			p.exits()
			Expect(served()).Error().NotTo(HaveOccurred())
			expectToFitSchema(requests.String(), answers.String())
			expectToFitSchema(answers.String(), requests.String())
		})
		var err error
		client, err = protocol.Connect(ctx, p.writer, p.reader, protocol.Options{Platform: "qa"})
		Expect(err).NotTo(HaveOccurred())
		receiving := account
		receiving.Receive, receiving.Gateway = true, g
		remote, err = client.Open(ctx, receiving)
		Expect(err).NotTo(HaveOccurred())
		Expect(s.heard).To(Receive())
	})

	It("carry initialize", func() {
		Expect(client.Describe()).To(Equal(s.description))
	})

	It("carry open, and keep accounts apart", func() {
		other := account
		other.ID, other.StateDir, other.Config = `a "2"`, "state", []byte(`{"mode":"x"}`)
		s.webhookURL = "http://hook.test/in"
		second, err := client.Open(ctx, other)
		Expect(err).NotTo(HaveOccurred())
		hasHeard("open", other)
		Expect([]string{remote.WebhookURL(), second.WebhookURL()}).To(Equal([]string{"", s.webhookURL}))
		Expect(remote.Close(ctx)).To(Succeed())
		hasHeard("close", nil)
		Expect(remote.Send(ctx, send)).Error().To(MatchError(ContainSubstring(`"a1" is not open`)))
		Expect(second.Send(ctx, send)).To(BeEmpty())
	})

	It("carry render", func() {
		s.batch = lifecycle.Batch{Units: []lifecycle.Unit{unit, {Payload: []byte("1")}}, Atomicity: lifecycle.BestEffortParts}
		request := lifecycle.RenderRequest{Message: message, Fallback: true}
		Expect(remote.Render(ctx, request)).To(Equal(s.batch))
		hasHeard("render", request)
	})

	It("carry a rendering with no units", func() {
		Expect(remote.Render(ctx, lifecycle.RenderRequest{Message: message})).To(HaveField("Units", BeEmpty()))
	})

	It("carry send", func() {
		s.parts = parts
		Expect(remote.Send(ctx, send)).To(Equal(parts))
		hasHeard("send", send)
	})

	It("carry reconcile, with no payloads and with a list for landed", func() {
		s.finding = lifecycle.Finding{Status: lifecycle.FoundPartial, Parts: parts}
		request := lifecycle.ReconcileRequest{SendRequest: send, Since: 1_800_000_000_000}
		request.Message, request.Landed = message, nil
		Expect(remote.Reconcile(ctx, request)).To(Equal(s.finding))
		request.Message, request.Landed = message.Envelope(), []lifecycle.Part{}
		hasHeard("reconcile", request)
	})

	It("carry edit, with no payloads", func() {
		s.parts = parts
		request := lifecycle.EditRequest{Message: message, Part: parts[0], Unit: unit, IdempotencyKey: key}
		Expect(remote.Edit(ctx, request)).To(Equal(parts))
		request.Message = message.Envelope()
		hasHeard("edit", request)
	})

	It("carry delete", func() {
		request := lifecycle.DeleteRequest{Target: target, Part: parts[0], IdempotencyKey: key}
		Expect(remote.Delete(ctx, request)).To(Succeed())
		hasHeard("delete", request)
	})

	It("carry the hooks, also with an empty receipt", func() {
		Expect(remote.AfterSendSuccess(ctx, hook)).To(Succeed())
		hasHeard("afterSendSuccess", hook)
		Expect(remote.AfterCommit(ctx, hook)).To(Succeed())
		hasHeard("afterCommit", hook)
		Expect(remote.AfterCommit(ctx, lifecycle.HookRequest{Message: message})).To(Succeed())
	})

	It("carry a stream, with the adapter's state as it is", func() {
		request := lifecycle.StreamRequest{Message: message, Text: "so far", IdempotencyKey: key}
		s.state, s.parts = []byte(`{"z":1.0,"ackPolicy":"mine"}`), parts
		Expect(remote.BeginStream(ctx, request)).To(Equal(s.state))
		hasHeard("live.begin", request)
		request.State, s.state = s.state, nil
		Expect(remote.UpdateStream(ctx, request)).To(BeNil())
		hasHeard("live.update", request)
		request.Units = []lifecycle.Unit{unit}
		Expect(remote.FinalizeStream(ctx, request)).To(Equal(parts))
		hasHeard("live.finalize", request)
		request.Units, request.Reason = nil, "replaced"
		Expect(remote.CancelStream(ctx, request)).To(Succeed())
		hasHeard("live.cancel", request)
	})

	It("carry deliver, with the payloads", func() {
		s.parts = parts
		request := lifecycle.DeliverRequest{Message: message, IdempotencyKey: key}
		Expect(remote.Deliver(ctx, request)).To(Equal(parts))
		hasHeard("deliver", request)
	})

	It("carry inbound", func() {
		event := lifecycle.Event{Message: message, Class: lifecycle.ClassEdit, Mentioned: true, AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckManual}}
		answered := start(func() (lifecycle.Outcome, error) { return s.gateway.Inbound(ctx, event) })
		call := <-g.calls
		Expect(call.event).To(Equal(event))
		call.answer <- nil
		Expect(answered()).To(Equal(lifecycle.Dispatched))
	})

	DescribeTable("carry submit", func(err error, want OmegaMatcher) {
		g.receipt = hook.Receipt
		answered := start(func() (lifecycle.Receipt, error) { return s.gateway.Submit(ctx, message) })
		call := <-g.calls
		Expect(call.event.Message).To(Equal(message))
		call.answer <- err
		receipt, err := answered()
		Expect(err).To(want)
		Expect(receipt).To(And(HaveField("Parts", parts), HaveField("PlatformMessageIDs", []string{"8"})))
	},
		Entry("and its receipt", nil, Succeed()),
		Entry("and what landed before its failure", &lifecycle.Failure{Kind: "auth", Sent: "no"}, readAs(lifecycle.KindAuth, lifecycle.SentNo)),
	)

	It("keep the context of Open until close", func() {
		Expect(remote.Send(ctx, send)).Error().NotTo(HaveOccurred())
		Expect(s.opened.Err()).NotTo(HaveOccurred())
		Expect(remote.Close(ctx)).To(Succeed())
		Expect(s.opened.Done()).To(BeClosed())
	})

	It("carry an unsupported method", func() {
		s.err = errors.ErrUnsupported
		Expect(remote.Close(ctx)).To(MatchError(errors.ErrUnsupported))
	})

	whole := &lifecycle.Failure{Kind: "rate_limit", Sent: "no", Message: "slow", RetryAfterMs: 3000, RetryScope: "target", Parts: parts}
	DescribeTable("carry a failure", func(err error, want *lifecycle.Failure) {
		s.err = err
		Expect(remote.Send(ctx, send)).Error().To(MatchError(want))
	},
		Entry("whole, from inside another error", fmt.Errorf("posting: %w", whole), whole),
		Entry("from a plain error", errors.New("oops"), &lifecycle.Failure{Kind: "unknown", Sent: "maybe", Message: "oops"}),
		Entry("that leaves everything out", &lifecycle.Failure{}, &lifecycle.Failure{Kind: "unknown", Sent: "maybe"}),
		Entry("whose wait is already over", &lifecycle.Failure{Kind: "rate_limit", Sent: "no", RetryAfterMs: -5}, &lifecycle.Failure{Kind: "rate_limit", Sent: "no"}),
	)

	It("carry an error for a result that cannot be encoded", func() {
		s.parts = []lifecycle.Part{{Raw: []byte("{")}}
		Expect(remote.Send(ctx, send)).Error().To(And(inDoubt, MatchError(ContainSubstring("cannot encode"))))
	})
})
