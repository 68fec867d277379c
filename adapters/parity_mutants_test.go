package adapters_test

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// parityMutant has one defect, which breaks one condition. The difference is worded with what.
type parityMutant struct {
	condition, what string
	variant
}

var parityMutants = []parityMutant{
	{"rendering", "What humans see differs: text", variant{name: "signs only what it delivers", of: matrix, focus: "parity/send/short/", deliver: signing}},
	{"rendering", "protect_content", variant{name: "protects only what it delivers", of: telegram, focus: "parity/send/short/",
		deliver: delivering, wire: addingField(func(direct bool) (string, string) { return "protect_content", strconv.FormatBool(direct) })}},
	{"rendering", "origin", variant{name: "leaves the origin tag out of a durable notice", of: slack, focus: "parity/send/notice/room",
		send: changingRequest(func(r *lifecycle.SendRequest) { r.Message.Origin = nil })}},

	{"local-effects", "own message reaches the handler", variant{name: "fills its echo cache only in deliver", of: matrix, focus: "parity/heard/short/room",
		deliver: remembering, inbound: knowingEchoesByChat}},
	{"local-effects", "counts as a mention", variant{name: "follows only the threads that it has delivered to", of: slack, focus: "parity/heard/short/thread",
		deliver: remembering, inbound: followingChats}},
	{"local-effects", "second message", variant{name: "silences only a delivered message that follows another", of: telegram, focus: "parity/next/short/direct",
		deliver: func(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
			r.Message.Silent = remembers(a, r.Message)
			return remembering(ctx, a, r)
		}}},

	{"receipts", "receipt.complete", variant{name: "returns only the last id of a durable send", of: matrix, focus: "parity/send/several/direct", render: renderAsOne,
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := sendEach(ctx, a, r)
			return sent[max(0, len(sent)-1):], err
		}}},
	{"receipts", "threadId", variant{name: "leaves the thread out of a durable receipt", of: slack, focus: "parity/send/short/thread/",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			for i := range sent {
				sent[i].ThreadID = ""
			}
			return sent, err
		}}},

	{"prepared", "without the send context", variant{name: "declares a prepared dispatcher that posts by itself", of: matrix, focus: "parity/send/short/direct",
		declare: func(c *lifecycle.Capabilities) { c.Delivery.Prepared = true }}},
	{"prepared", "is broken", variant{name: "submits its final under a new id each time", of: discord, focus: "parity/send/short/direct",
		submit: func(ctx context.Context, a *account, message lifecycle.Message) (lifecycle.Receipt, error) {
			message.ID = rand.Text()
			return a.gateway.Submit(ctx, message)
		}}},

	{"fallback", "fallback.complete", variant{name: "drops the last payload of a durable fallback", of: telegram, focus: "parity/send/several-markdown/direct",
		render: changingPayloads(func(fallback bool, payloads []lifecycle.Payload) []lifecycle.Payload {
			if fallback && len(payloads) > 1 {
				return payloads[:len(payloads)-1]
			}
			return payloads
		})}},
	{"fallback", "gives up", variant{name: "falls back only in deliver", of: telegram, focus: "parity/send/voice/direct",
		declare: func(c *lifecycle.Capabilities) { c.Delivery.Fallback = false }}},

	{"one-intent", "is broken", variant{name: "falls back inside send, under a key that is not stored", of: matrix, focus: "parity/send/several-markdown/direct",
		send: fallingBackUnderNewKey}},
	{"one-intent", "several intents", variant{name: "submits each payload as a message of its own", of: matrix, focus: "parity/send/several-markdown/direct",
		declare: func(c *lifecycle.Capabilities) { c.Delivery.Prepared = true }, deliver: submittingEach}},
}

func submittingEach(ctx context.Context, a *account, r lifecycle.DeliverRequest) (sent parts, _ error) {
	for i, payload := range r.Message.Payloads {
		one := r.Message
		one.ID, one.Payloads = one.ID+"-"+strconv.Itoa(i), []lifecycle.Payload{payload}
		receipt, err := a.gateway.Submit(ctx, one)
		if sent = append(sent, receipt.Parts...); err != nil {
			return sent, err
		}
	}
	return sent, nil
}

func signing(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
	r.Message.Payloads = slices.Clone(r.Message.Payloads)
	r.Message.Payloads[len(r.Message.Payloads)-1].Text += " (sent by the order desk)"
	return a.Deliver(ctx, r)
}

// delivering lets addingField know which path a request is of.
func delivering(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
	a.memory.Store("delivering", true)
	defer a.memory.Delete("delivering")
	return a.Deliver(ctx, r)
}

func addingField(field func(direct bool) (name, value string)) wire {
	return func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		_, direct := a.memory.Load("delivering")
		return changingForm("sendMessage", func(form url.Values) { form.Set(field(direct)) })(ctx, a, request)
	}
}

// remembering notes a chat before it delivers there, so that no echo can come sooner.
func remembering(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
	a.memory.Store(r.Message.Target.ID, true)
	return a.Deliver(ctx, r)
}

func remembers(a *account, message lifecycle.Message) bool {
	_, known := a.memory.Load(message.Target.ID)
	return known
}

func knowingEchoesByChat(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	if sender := event.Message.Sender; sender != nil {
		sender.IsSelf = sender.IsSelf && remembers(a, event.Message)
	}
	return a.gateway.Inbound(ctx, event)
}

func followingChats(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	event.Mentioned = event.Mentioned || remembers(a, event.Message)
	return a.gateway.Inbound(ctx, event)
}

// fallingBackUnderNewKey sends a refused unit again with no markup, within the same call.
func fallingBackUnderNewKey(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
	sent, err := a.Send(ctx, r)
	if err == nil || lifecycle.FailureOf(err).Kind != lifecycle.KindInvalidPayload {
		return sent, err
	}
	changeContent(&r.Unit, func(c *units.Content) { c.Markup = "" })
	r.IdempotencyKey = lifecycle.WriteKey(rand.Text())
	return a.Send(ctx, r)
}
