package lifecycle

import (
	"cmp"
	"context"
	"fmt"
)

// Connect opens an account with the engine as its gateway, and attaches it. If the
// account receives, it does so until ctx ends or the adapter is closed.
func (e *Engine) Connect(ctx context.Context, channel Channel, account Account) (Adapter, error) {
	description := channel.Describe()
	e.mu.Lock()
	e.account(account.ID).channel = description.Platform
	e.mu.Unlock()
	// An adapter may pass events on before it has opened.
	e.Attach(account.ID, nil, description.Capabilities)
	account.Gateway = gateway{e, description.Platform, account.ID}
	adapter, err := channel.Open(ctx, account)
	if err != nil {
		return nil, fmt.Errorf("opening account %q: %w", account.ID, err)
	}
	e.Attach(account.ID, adapter, description.Capabilities)
	return adapter, nil
}

type gateway struct {
	engine             *Engine
	channel, accountID string
}

func (g gateway) Inbound(ctx context.Context, event Event) (Outcome, error) {
	return g.Accept(event)(ctx)
}

func (g gateway) Accept(event Event) func(context.Context) (Outcome, error) {
	event.Message.Channel, event.Message.AccountID, event.Message.Direction = g.channel, g.accountID, Inbound
	return awaiting(g.engine.Accept(event))
}

func (g gateway) Submit(ctx context.Context, message Message) (Receipt, error) {
	message.Channel, message.AccountID = cmp.Or(message.Channel, g.channel), g.accountID
	return g.engine.Send(ctx, Request{Message: message})
}
