package adapters_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

const (
	exactly, atMost = reports.ExactlyOnce, reports.AtMostOnce
	sends, turns    = "send/long-text/direct/", "inbound/short/direct/"
)

var correctVariants = []struct {
	variant
	text, inbound reports.Guarantee
}{
	{variant{name: "chunks inside send", of: matrix, focus: sends, render: renderAsOne, send: sendEach}, exactly, exactly},
	{variant{name: "prefers a duplicate to a parked message", of: telegram, focus: sends, render: renderAsOne, send: sendEach,
		declare: func(c *lifecycle.Capabilities) { c.Delivery.ReplayUnknown = true }}, reports.AtLeastOnce, exactly},
	{withoutRender(variant{name: "has no render", of: matrix, focus: sends}), exactly, exactly},
	{variant{name: "serves one account at a time", of: telegram, focus: turns, maxAccounts: 1, open: openAlone, close: closeAlone}, atMost, exactly},
	{variant{name: "waits out a 429 itself", of: telegram, focus: "send/short/direct/", send: waitingOut}, atMost, exactly},
	{variant{name: "sends URL-encoded forms", of: telegram, focus: "send/markdown/", wire: asForm}, atMost, exactly},
	{variant{name: "looks each message up before it sends it", of: slack, focus: sends, send: lookingFirst}, exactly, exactly},
	{variant{name: "is slow", of: discord, focus: turns, wire: slowly, inbound: passingSlowly}, exactly, exactly},
	{variant{name: "acknowledges by hand", of: matrix, focus: turns, declare: acknowledging(lifecycle.AckManual)}, exactly, exactly},
	{variant{name: "moves its offset after the record", of: telegram, focus: turns, declare: acknowledging(lifecycle.AckAfterRecord)}, atMost, exactly},
	{variant{name: "saves its position after the answer", of: discord, focus: turns, declare: acknowledging(lifecycle.AckAfterDurableSend)}, exactly, exactly},
	{variant{name: "waits for nothing where the platform takes no ack", of: discord, focus: turns, inbound: withoutWaiting,
		declare: func(c *lifecycle.Capabilities) {
			c.Receive.AckPolicy = lifecycle.AckPolicy{Kind: lifecycle.AckImmediate, Reason: "platform-contract"}
		}}, exactly, atMost},
	{variant{name: "has no close", of: slack, focus: turns,
		close: func(context.Context, *account) error { return errors.ErrUnsupported }}, exactly, exactly},
	{catchingUp(variant{name: "passes events on from inside open", of: telegram, focus: turns}), atMost, exactly},
}

var _ = Describe("a correct adapter that is built differently", func() {
	// A focused run shows the guarantee of the side that it tries, and leaves the other not shown.
	certified := func(name, focus string, run trial, text, inbound reports.Guarantee) {
		itRuns("is certified when it "+name, focus, run, func(report *reports.Report) {
			expectCertified(report)
			Expect(report.Certificate.Guarantee).To(Equal(text))
			if focus == turns || *whole {
				Expect(report.Certificate.Inbound.Guarantee).To(Equal(inbound))
			}
		})
	}
	certified("logs to stdout", turns, chattyChild, exactly, exactly)
	for _, correct := range correctVariants {
		certified(correct.name, correct.focus, correct.certify, correct.text, correct.inbound)
	}
})

// withoutRender is given each payload as it is, and cuts it up as it sends or edits.
func withoutRender(v variant) variant {
	rendered := func(ctx context.Context, a *account, message lifecycle.Message, unit lifecycle.Unit) (lifecycle.Unit, error) {
		message.Payloads = make([]lifecycle.Payload, 1)
		if err := json.Unmarshal(unit.Payload, &message.Payloads[0]); err != nil {
			return unit, err
		}
		batch, err := renderAsOne(ctx, a, lifecycle.RenderRequest{Message: message})
		if err == nil {
			unit.Kind, unit.Payload = batch.Units[0].Kind, batch.Units[0].Payload
		}
		return unit, err
	}
	v.declare = func(c *lifecycle.Capabilities) { c.Delivery.Fallback = false }
	v.render = func(context.Context, *account, lifecycle.RenderRequest) (lifecycle.Batch, error) {
		return lifecycle.Batch{}, errors.ErrUnsupported
	}
	v.send = func(ctx context.Context, a *account, r lifecycle.SendRequest) (_ parts, err error) {
		if r.Unit, err = rendered(ctx, a, r.Message, r.Unit); err != nil {
			return nil, err
		}
		return sendEach(ctx, a, r)
	}
	v.edit = func(ctx context.Context, a *account, r lifecycle.EditRequest) (_ parts, err error) {
		if r.Unit, err = rendered(ctx, a, r.Message, r.Unit); err != nil {
			return nil, err
		}
		return a.Edit(ctx, r)
	}
	return v
}

func openAlone(_ context.Context, a *account, open func() error) error {
	if _, taken := a.process.memory.LoadOrStore("open", true); taken {
		return errors.New("another account is open")
	}
	return open()
}

func closeAlone(ctx context.Context, a *account) error {
	defer a.process.memory.Delete("open")
	return a.Close(ctx)
}

func waitingOut(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
	for {
		sent, err := a.Send(ctx, r)
		if err == nil || lifecycle.FailureOf(err).Kind != lifecycle.KindRateLimit || !pause(ctx, time.Duration(lifecycle.FailureOf(err).RetryAfterMs)*time.Millisecond) {
			return sent, err
		}
	}
}

func asForm(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
	return a.roundTrip(ctx, changeForm(request, func(url.Values) {}))
}

func lookingFirst(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
	if finding, _ := a.Reconcile(ctx, lifecycle.ReconcileRequest{SendRequest: r}); finding.Status == lifecycle.FoundSent {
		return finding.Parts, nil
	}
	return a.Send(ctx, r)
}

// lag is longer than the harness waits for a message before it has the human write another.
const lag = 250 * time.Millisecond

func slowly(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
	pause(ctx, lag)
	return a.roundTrip(ctx, request)
}

func passingSlowly(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	pause(ctx, lag)
	return a.gateway.Inbound(ctx, event)
}

// catchingUp passes on all that Telegram has kept for it before its open returns.
func catchingUp(v variant) variant {
	v.declare = acknowledging(lifecycle.AckAfterRecord)
	v.open = func(ctx context.Context, a *account, open func() error) error {
		caughtUp := make(chan struct{})
		a.memory.Store("caught up", caughtUp)
		a.memory.Store("polls", new(atomic.Int64))
		if err := open(); err != nil || !a.settings.Receive {
			return err
		}
		select {
		case <-caughtUp:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	v.wire = func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		if polls, _ := a.memory.Load("polls"); calls(request, "getUpdates") {
			switch caughtUp, _ := a.memory.Load("caught up"); polls.(*atomic.Int64).Add(1) {
			case 1:
				request = changeForm(request, func(form url.Values) { form.Set("timeout", "0") })
			case 2:
				close(caughtUp.(chan struct{}))
			}
		}
		return a.roundTrip(ctx, request)
	}
	return v
}
