package protocol

import (
	"context"

	"github.com/conform/conform/lifecycle"
)

// gateway is conform, as one account of a served channel sees it.
type gateway struct {
	caller    *caller
	accountID string
}

var _ lifecycle.OrderedGateway = gateway{}

func (g gateway) Inbound(ctx context.Context, event lifecycle.Event) (lifecycle.Outcome, error) {
	return g.begin(ctx, event)(ctx)
}

func (g gateway) Accept(event lifecycle.Event) func(context.Context) (lifecycle.Outcome, error) {
	return g.begin(context.Background(), event)
}

func (g gateway) begin(ctx context.Context, event lifecycle.Event) func(context.Context) (lifecycle.Outcome, error) {
	wait := g.caller.begin(ctx, "inbound", g.accountID, event)
	return func(ctx context.Context) (lifecycle.Outcome, error) {
		var result inboundResult
		err := wait(ctx, &result)
		return result.Outcome, err
	}
}

func (g gateway) Submit(ctx context.Context, message lifecycle.Message) (receipt lifecycle.Receipt, err error) {
	if err := g.caller.call(ctx, "submit", g.accountID, lifecycle.Event{Message: message}, &receipt); err != nil {
		return lifecycle.FailureOf(err).Receipt(), err
	}
	return receipt, nil
}
