package crashsim

import (
	"context"
	"fmt"
	"time"

	"github.com/conform/conform/lifecycle"
)

// tappedAdapter records each call to an adapter, and crashes around it. It does
// not pass the engine's context on: a crash must not reach the adapter as a
// cancellation.
type tappedAdapter struct {
	lifecycle.Unsupported
	adapter lifecycle.Adapter
	x       *execution
}

// call makes one adapter call, and waits for its answer or the end of the life.
func call[Result any](x *execution, c *Call, do func(context.Context) (Result, error)) (result Result, err error) {
	c.Step = x.step
	if c.Point, err = x.arrive(c.Point); err != nil {
		return result, err
	}
	defer x.refuseDuring(c.Point)()
	c.Start = x.stage.world.Mark()
	x.opened(c)

	type answer struct {
		result Result
		err    error
	}
	answered, process := make(chan answer, 1), x.process
	process.calls.Go(func() {
		defer func() {
			if panicked := recover(); panicked != nil {
				x.interrupt(halt{Died, fmt.Sprint("the adapter panicked: ", panicked)})
			}
		}()
		result, err := do(process.ctx)
		answered <- answer{result, err}
	})
	select {
	case got := <-answered:
		result, c.Err = got.result, got.err
		c.Cut = x.diedInCall()
	case <-x.life.Done():
		c.Cut = true
	}
	c.End = x.stage.world.Mark()
	x.closed(c)

	x.holding = c.Cut
	c.describe(result)
	if err := x.leave(c.Point); err != nil {
		c.Lost = true
		return result, err
	}
	return result, c.Err
}

// diedInCall tells an answer from the error that a dead process gives. The
// worker then ends the life, with the reason.
func (x *execution) diedInCall() bool {
	select {
	case <-x.process.Done():
		<-x.life.Done()
		return true
	default:
		return false
	}
}

func (c *Call) describe(result any) {
	switch r := result.(type) {
	case lifecycle.Batch:
		c.Units = len(r.Units)
	case []lifecycle.Part:
		c.Parts = r
	case lifecycle.Finding:
		c.Finding, c.Parts = r.Status, r.Parts
	}
	if c.Cut {
		c.Err = nil
	} else if c.Err != nil {
		c.Finding, c.Parts = "", lifecycle.FailureOf(c.Err).Parts
	}
}

func (t tappedAdapter) run(c *Call, do func(context.Context) error) error {
	_, err := call(t.x, c, func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) })
	return err
}

func (t tappedAdapter) attempt(op Op, request lifecycle.SendRequest) *Call {
	place := Place{Fallback: t.x.history.Steps[t.x.step].Intent.Fallback, Unit: request.Unit.Index}
	return &Call{Point: Point{Op: op, Place: place, Attempt: request.Attempt}, Landed: request.Landed}
}

func (t tappedAdapter) Render(_ context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	c := &Call{Point: Point{Op: OpRender, Place: Place{Fallback: request.Fallback}}}
	return call(t.x, c, func(ctx context.Context) (lifecycle.Batch, error) { return t.adapter.Render(ctx, request) })
}

func (t tappedAdapter) Send(_ context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	t.x.realSince(request.IdempotencyKey)
	return call(t.x, t.attempt(OpSend, request), func(ctx context.Context) ([]lifecycle.Part, error) {
		return t.adapter.Send(ctx, request)
	})
}

func (t tappedAdapter) Reconcile(_ context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	request.Since = t.x.realSince(request.IdempotencyKey)
	return call(t.x, t.attempt(OpReconcile, request.SendRequest), func(ctx context.Context) (lifecycle.Finding, error) {
		return t.adapter.Reconcile(ctx, request)
	})
}

// realSince is when a key was first used. The engine's own record of that holds
// skipped time, and the platform's timestamps do not.
func (x *execution) realSince(key string) lifecycle.Millis {
	if x.since[key] == 0 {
		x.since[key] = lifecycle.MillisOf(time.Now())
	}
	return x.since[key]
}

func (t tappedAdapter) Edit(_ context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	c := &Call{Point: Point{Op: OpEdit, Place: Place{Unit: request.Part.Index}}, Part: request.Part}
	return call(t.x, c, func(ctx context.Context) ([]lifecycle.Part, error) { return t.adapter.Edit(ctx, request) })
}

func (t tappedAdapter) Delete(_ context.Context, request lifecycle.DeleteRequest) error {
	c := &Call{Point: Point{Op: OpDelete, Place: Place{Unit: request.Part.Index}}, Part: request.Part}
	return t.run(c, func(ctx context.Context) error { return t.adapter.Delete(ctx, request) })
}

func (t tappedAdapter) AfterSendSuccess(_ context.Context, request lifecycle.HookRequest) error {
	c := &Call{Point: Point{Op: OpAfterSendSuccess}}
	return t.run(c, func(ctx context.Context) error { return t.adapter.AfterSendSuccess(ctx, request) })
}

func (t tappedAdapter) AfterCommit(_ context.Context, request lifecycle.HookRequest) error {
	c := &Call{Point: Point{Op: OpAfterCommit}}
	return t.run(c, func(ctx context.Context) error { return t.adapter.AfterCommit(ctx, request) })
}

func (t tappedAdapter) Close(context.Context) error {
	return t.run(&Call{Point: Point{Op: OpClose}}, t.adapter.Close)
}
