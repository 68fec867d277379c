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

// expectToFitSchema checks every line that the two sides wrote.
func expectToFitSchema(requests, answers string) {
	GinkgoHelper()
	fits := func(definition string, value gjson.Result) {
		GinkgoHelper()
		Expect(protocol.Validate(definition, []byte(value.Raw))).To(Succeed(), "%s: %s", definition, value.Raw)
	}
	methods := map[int64]string{}
	for line := range strings.Lines(requests) {
		request := gjson.Parse(line)
		methods[request.Get("id").Int()] = request.Get("method").Str
		fits(request.Get("method").Str+".params", request.Get("params"))
	}
	Expect(strings.Count(answers, "\n")).To(Equal(len(methods)))
	for line := range strings.Lines(answers) {
		answer := gjson.Parse(line)
		if answer.Get("result").Exists() {
			fits(methods[answer.Get("id").Int()]+".result", answer.Get("result"))
			continue
		}
		fits("error", answer.Get("error"))
		if answer.Get("error.code").Int() == -32000 {
			fits("failure", answer.Get("error.data"))
		}
	}
}

var _ = Describe("Serve and Connect", func() {
	var (
		s      *stub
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
		s = newStub()
		s.description = lifecycle.Description{Name: "stub", Version: "1.2", Platform: "qa", Capabilities: lifecycle.Capabilities{
			Text: lifecycle.TextCapabilities{MaxLength: 10}, Delivery: lifecycle.DeliveryCapabilities{Reconcile: true}, Origin: "native",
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
		})
		var err error
		client, err = protocol.Connect(ctx, p.writer, p.reader, protocol.Options{Platform: "qa"})
		Expect(err).NotTo(HaveOccurred())
		remote, err = client.Open(ctx, account)
		Expect(err).NotTo(HaveOccurred())
		Expect(s.heard).To(Receive())
	})

	It("carry initialize", func() {
		Expect(client.Describe()).To(Equal(s.description))
	})

	It("carry open, and keep accounts apart", func() {
		other := account
		other.ID, other.StateDir, other.Config = `a "2"`, "state", []byte(`{"mode":"x"}`)
		second, err := client.Open(ctx, other)
		Expect(err).NotTo(HaveOccurred())
		hasHeard("open", other)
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
