package protocol_test

import (
	"context"

	"github.com/conform/conform/lifecycle"
)

// stubGateway holds each call until the spec answers it, or its context ends.
type stubGateway struct {
	calls   chan gatewayCall
	receipt lifecycle.Receipt
}

type gatewayCall struct {
	ctx    context.Context
	event  lifecycle.Event
	answer chan error
}

func newStubGateway() *stubGateway { return &stubGateway{calls: make(chan gatewayCall, 100)} }

func (g *stubGateway) accept(ctx context.Context, event lifecycle.Event) func(context.Context) (lifecycle.Outcome, error) {
	call := gatewayCall{ctx, event, make(chan error, 1)}
	g.calls <- call
	return func(ctx context.Context) (lifecycle.Outcome, error) {
		select {
		case err := <-call.answer:
			return lifecycle.Dispatched, err
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (g *stubGateway) Inbound(ctx context.Context, event lifecycle.Event) (lifecycle.Outcome, error) {
	return g.accept(ctx, event)(ctx)
}

func (g *stubGateway) Submit(ctx context.Context, message lifecycle.Message) (lifecycle.Receipt, error) {
	_, err := g.Inbound(ctx, lifecycle.Event{Message: message})
	return g.receipt, err
}

type orderedGateway struct{ *stubGateway }

func (g orderedGateway) Accept(event lifecycle.Event) func(context.Context) (lifecycle.Outcome, error) {
	return g.accept(ctx, event)
}
