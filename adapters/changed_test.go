package adapters_test

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/conform/conform/lifecycle"
)

// changed is an account with its variant's hooks: as an adapter, as that adapter's gateway,
// and as its HTTP transport.
type changed struct{ *account }

func (h hook[Request, Result]) or(ctx context.Context, c changed, unchanged func(context.Context, Request) (Result, error), r Request) (Result, error) {
	if h == nil {
		return unchanged(ctx, r)
	}
	return h(ctx, c.account, r)
}

func (c changed) Render(ctx context.Context, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return c.process.render.or(ctx, c, c.Adapter.Render, r)
}

func (c changed) Send(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
	return c.process.send.or(ctx, c, c.Adapter.Send, r)
}

func (c changed) Reconcile(ctx context.Context, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	return c.process.reconcile.or(ctx, c, c.Adapter.Reconcile, r)
}

func (c changed) Edit(ctx context.Context, r lifecycle.EditRequest) (parts, error) {
	return c.process.edit.or(ctx, c, c.Adapter.Edit, r)
}

func (c changed) Deliver(ctx context.Context, r lifecycle.DeliverRequest) (parts, error) {
	return c.process.deliver.or(ctx, c, c.Adapter.Deliver, r)
}

func (c changed) BeginStream(ctx context.Context, r lifecycle.StreamRequest) (json.RawMessage, error) {
	return c.process.beginStream.or(ctx, c, c.Adapter.BeginStream, r)
}

func (c changed) UpdateStream(ctx context.Context, r lifecycle.StreamRequest) (json.RawMessage, error) {
	return c.process.updateStream.or(ctx, c, c.Adapter.UpdateStream, r)
}

func (c changed) FinalizeStream(ctx context.Context, r lifecycle.StreamRequest) (parts, error) {
	return c.process.finalizeStream.or(ctx, c, c.Adapter.FinalizeStream, r)
}

func (c changed) CancelStream(ctx context.Context, r lifecycle.StreamRequest) error {
	if c.process.cancelStream == nil {
		return c.Adapter.CancelStream(ctx, r)
	}
	return c.process.cancelStream(ctx, c.account, r)
}

func (c changed) WebhookURL() string { return cmp.Or(c.webhookURL, c.Adapter.WebhookURL()) }

func (c changed) Close(ctx context.Context) error {
	if c.process.close == nil {
		return c.Adapter.Close(ctx)
	}
	return c.process.close(ctx, c.account)
}

func (c changed) Inbound(ctx context.Context, event lifecycle.Event) (lifecycle.Outcome, error) {
	return c.process.inbound.or(ctx, c, c.gateway.Inbound, event)
}

func (c changed) Submit(ctx context.Context, message lifecycle.Message) (lifecycle.Receipt, error) {
	return c.process.submit.or(ctx, c, c.gateway.Submit, message)
}

func (c changed) RoundTrip(request *http.Request) (*http.Response, error) {
	return c.process.wire.or(request.Context(), c, c.roundTrip, request)
}
