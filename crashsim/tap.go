package crashsim

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/conform/conform/lifecycle"
)

// tappedAdapter records each call to an adapter, and crashes around it. It does
// not pass the engine's context on: a crash must not reach the adapter as a
// cancellation.
type tappedAdapter struct {
	adapter lifecycle.Adapter
	x       *execution
}

func tap[Request, Result any](t tappedAdapter, c *Call, method func(context.Context, Request) (Result, error), request Request) (Result, error) {
	return call(t.x, c, func(ctx context.Context) (Result, error) { return method(ctx, request) })
}

func (t tappedAdapter) run(c *Call, do func(context.Context) error) error {
	_, err := call(t.x, c, func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) })
	return err
}

// forStep is a call for the work that a step's intent is at.
func (t tappedAdapter) forStep(op Op, step int) *Call {
	intent := &t.x.history.Steps[step].Intent
	return &Call{Point: Point{Op: op, Place: placeOf(step, *intent), Attempt: intent.Attempt}, Stage: intent.Live.Stage}
}

func (t tappedAdapter) attempt(op Op, request lifecycle.SendRequest) *Call {
	c := t.forStep(op, t.x.stepOf(request.Message))
	if c.Attempt, c.Landed = request.Attempt, request.Landed; c.Preview == 0 {
		c.Unit = request.Unit.Index
	}
	return c
}

func (t tappedAdapter) Render(_ context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	c := t.forStep(OpRender, t.x.stepOf(request.Message))
	if c.Attempt = 0; c.Preview == 0 {
		c.Fallback, c.Unit = request.Fallback, 0
	}
	return tap(t, c, t.adapter.Render, request)
}

func (t tappedAdapter) Send(_ context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	t.x.realSince(request.IdempotencyKey)
	return tap(t, t.attempt(OpSend, request), t.adapter.Send, request)
}

func (t tappedAdapter) Reconcile(_ context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	request.Since = t.x.realSince(request.IdempotencyKey)
	return tap(t, t.attempt(OpReconcile, request.SendRequest), t.adapter.Reconcile, request)
}

// realSince is when a key was first used. The engine's own record of that holds
// skipped time, and the platform's timestamps do not.
func (x *execution) realSince(key string) lifecycle.Millis {
	if x.since[key] == 0 {
		x.since[key] = lifecycle.MillisOf(time.Now())
	}
	return x.since[key]
}

// onPart is a call that edits or deletes a part, of a preview or of a stored receipt.
func (t tappedAdapter) onPart(op Op, step int, part lifecycle.Part) *Call {
	c := t.forStep(op, step)
	if c.Part = part; c.Stage == "" {
		c.Unit = part.Index
	}
	return c
}

func (t tappedAdapter) Edit(_ context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	return tap(t, t.onPart(OpEdit, t.x.stepOf(request.Message), request.Part), t.adapter.Edit, request)
}

func (t tappedAdapter) Delete(_ context.Context, request lifecycle.DeleteRequest) error {
	step := slices.IndexFunc(t.x.history.Steps, func(record StepRecord) bool {
		draft := record.Intent.Live.Receipt
		return draft != nil && record.Intent.Message.Target == request.Target && slices.Contains(draft.PlatformMessageIDs, request.Part.PlatformMessageID)
	})
	if step < 0 {
		step = t.x.acting
	}
	return t.run(t.onPart(OpDelete, step, request.Part), func(ctx context.Context) error { return t.adapter.Delete(ctx, request) })
}

func (t tappedAdapter) BeginStream(_ context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	return tap(t, t.forStep(OpBeginStream, t.x.stepOf(request.Message)), t.adapter.BeginStream, request)
}

func (t tappedAdapter) UpdateStream(_ context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	return tap(t, t.forStep(OpUpdateStream, t.x.stepOf(request.Message)), t.adapter.UpdateStream, request)
}

func (t tappedAdapter) FinalizeStream(_ context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	return tap(t, t.forStep(OpFinalizeStream, t.x.stepOf(request.Message)), t.adapter.FinalizeStream, request)
}

func (t tappedAdapter) CancelStream(_ context.Context, request lifecycle.StreamRequest) error {
	return t.run(t.forStep(OpCancelStream, t.x.stepOf(request.Message)), func(ctx context.Context) error { return t.adapter.CancelStream(ctx, request) })
}

func (t tappedAdapter) whole(op Op, message lifecycle.Message) *Call {
	return &Call{Point: Point{Op: op, Place: Place{Step: t.x.stepOf(message)}}}
}

func (t tappedAdapter) Deliver(_ context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	return tap(t, t.whole(OpDeliver, request.Message), t.adapter.Deliver, request)
}

func (t tappedAdapter) AfterSendSuccess(_ context.Context, request lifecycle.HookRequest) error {
	return t.run(t.whole(OpAfterSendSuccess, request.Message), func(ctx context.Context) error { return t.adapter.AfterSendSuccess(ctx, request) })
}

func (t tappedAdapter) AfterCommit(_ context.Context, request lifecycle.HookRequest) error {
	return t.run(t.whole(OpAfterCommit, request.Message), func(ctx context.Context) error { return t.adapter.AfterCommit(ctx, request) })
}

func (t tappedAdapter) WebhookURL() string { return t.adapter.WebhookURL() }

func (t tappedAdapter) Close(context.Context) error {
	return t.run(&Call{Point: Point{Op: OpClose, Place: Place{Step: t.x.step}}}, t.adapter.Close)
}
