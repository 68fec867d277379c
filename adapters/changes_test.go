package adapters_test

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// This file builds the changes that several variants share.

func changingRequest(change func(*lifecycle.SendRequest)) hook[lifecycle.SendRequest, parts] {
	return func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
		change(&r)
		return a.Send(ctx, r)
	}
}

func changingFailure(change func(*account, *lifecycle.Failure)) hook[lifecycle.SendRequest, parts] {
	return func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
		sent, err := a.Send(ctx, r)
		if err != nil {
			change(a, lifecycle.FailureOf(err))
		}
		return sent, err
	}
}

func changingPayloads(change func(fallback bool, payloads []lifecycle.Payload) []lifecycle.Payload) hook[lifecycle.RenderRequest, lifecycle.Batch] {
	return func(ctx context.Context, a *account, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
		r.Message.Payloads = change(r.Fallback, slices.Clone(r.Message.Payloads))
		return a.Render(ctx, r)
	}
}

// cuttingText takes the adapter's place in chunking each payload that is only text. Cut
// returns nil to leave one to the adapter.
func cuttingText(cut func(lifecycle.Payload) []units.Content) hook[lifecycle.RenderRequest, lifecycle.Batch] {
	return func(ctx context.Context, a *account, r lifecycle.RenderRequest) (batch lifecycle.Batch, err error) {
		for _, payload := range r.Message.Payloads {
			var chunks []units.Content
			if payload.Kind() == lifecycle.UnitText && !r.Fallback {
				chunks = cut(payload)
			}
			for _, chunk := range chunks {
				if err := batch.Add(lifecycle.UnitText, chunk); err != nil {
					return batch, err
				}
			}
			if chunks == nil {
				one := r
				one.Message.Payloads = []lifecycle.Payload{payload}
				rendered, err := a.Render(ctx, one)
				if err != nil {
					return batch, err
				}
				batch.Units = append(batch.Units, rendered.Units...)
			}
		}
		return batch, nil
	}
}

func changeContent(unit *lifecycle.Unit, change func(*units.Content)) {
	content, _ := units.Read(*unit)
	change(&content)
	unit.Payload, _ = json.Marshal(content)
}

func changingEvent(change func(*lifecycle.Event)) hook[lifecycle.Event, lifecycle.Outcome] {
	return func(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
		change(&event)
		return a.gateway.Inbound(ctx, event)
	}
}

// withoutWaiting passes an event on, and lets the adapter acknowledge it at once.
func withoutWaiting(_ context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	a.gateway.(lifecycle.OrderedGateway).Accept(event)
	return lifecycle.Dispatched, nil
}

func acknowledging(kind lifecycle.AckKind) func(*lifecycle.Capabilities) {
	return func(c *lifecycle.Capabilities) { c.Receive.AckPolicy.Kind = kind }
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// renderAsOne wraps all of a message's units in one, which sendEach opens.
func renderAsOne(ctx context.Context, a *account, r lifecycle.RenderRequest) (whole lifecycle.Batch, err error) {
	rendered, err := a.Render(ctx, r)
	if err != nil || len(rendered.Units) == 1 {
		return rendered, err
	}
	return whole, whole.Add(lifecycle.UnitUnknown, rendered.Units)
}

// pieces opens a unit from renderAsOne into a request for each platform message.
func pieces(r lifecycle.SendRequest) (requests []lifecycle.SendRequest) {
	inner := []lifecycle.Unit{r.Unit}
	if r.Unit.Kind == lifecycle.UnitUnknown {
		inner = nil
		_ = json.Unmarshal(r.Unit.Payload, &inner)
	}
	for i, unit := range inner {
		piece := r
		piece.Unit, piece.Landed, piece.IdempotencyKey = unit, nil, lifecycle.WriteKey(r.IdempotencyKey, strconv.Itoa(i))
		piece.Unit.Index = r.Unit.Index + i
		requests = append(requests, piece)
	}
	return requests
}

// sendEach sends the pieces that have not landed, one by one.
func sendEach(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
	return units.PostEach(r, pieces(r), func(_ int, piece lifecycle.SendRequest) (lifecycle.Part, error) {
		sent, err := a.Send(ctx, piece)
		if err != nil {
			return lifecycle.Part{}, err
		}
		return sent[0], nil
	})
}
