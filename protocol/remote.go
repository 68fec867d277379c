package protocol

import (
	"context"
	"encoding/json"

	"github.com/conform/conform/lifecycle"
)

// remote is one open account of a Client.
type remote struct {
	client     *Client
	accountID  string
	session    *session
	webhookURL string
}

type stateResult struct {
	State json.RawMessage `json:"state"`
}

type partsResult struct {
	Parts []lifecycle.Part `json:"parts"`
}

func ask[Result any](ctx context.Context, r remote, method string, params any) (Result, error) {
	var result, none Result
	if err := r.client.call(ctx, method, r.accountID, params, &result); err != nil {
		return none, err
	}
	return result, nil
}

// listed keeps an empty list from going out as null.
func listed[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func withLists(receipt lifecycle.Receipt) lifecycle.Receipt {
	receipt.PlatformMessageIDs, receipt.Parts = listed(receipt.PlatformMessageIDs), listed(receipt.Parts)
	return receipt
}

func asSent(request lifecycle.SendRequest) lifecycle.SendRequest {
	request.Message, request.Landed = request.Message.Envelope(), listed(request.Landed)
	return request
}

func (r remote) Render(ctx context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return ask[lifecycle.Batch](ctx, r, "render", request)
}

func (r remote) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	result, err := ask[partsResult](ctx, r, "send", asSent(request))
	return result.Parts, err
}

func (r remote) Reconcile(ctx context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	request.SendRequest = asSent(request.SendRequest)
	return ask[lifecycle.Finding](ctx, r, "reconcile", request)
}

func (r remote) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	request.Message = request.Message.Envelope()
	result, err := ask[partsResult](ctx, r, "edit", request)
	return result.Parts, err
}

func (r remote) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	return r.client.call(ctx, "delete", r.accountID, request, nil)
}

func (r remote) AfterSendSuccess(ctx context.Context, request lifecycle.HookRequest) error {
	return r.hook(ctx, "afterSendSuccess", request)
}

func (r remote) AfterCommit(ctx context.Context, request lifecycle.HookRequest) error {
	return r.hook(ctx, "afterCommit", request)
}

func (r remote) hook(ctx context.Context, method string, request lifecycle.HookRequest) error {
	request.Receipt = withLists(request.Receipt)
	return r.client.call(ctx, method, r.accountID, request, nil)
}

func (r remote) BeginStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	result, err := ask[stateResult](ctx, r, "live.begin", request)
	return orAbsent(result.State), err
}

func (r remote) UpdateStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	result, err := ask[stateResult](ctx, r, "live.update", request)
	return orAbsent(result.State), err
}

func (r remote) FinalizeStream(ctx context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	result, err := ask[partsResult](ctx, r, "live.finalize", request)
	return result.Parts, err
}

func (r remote) CancelStream(ctx context.Context, request lifecycle.StreamRequest) error {
	return r.client.call(ctx, "live.cancel", r.accountID, request, nil)
}

func (r remote) Deliver(ctx context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	result, err := ask[partsResult](ctx, r, "deliver", request)
	return result.Parts, err
}

func (r remote) WebhookURL() string { return r.webhookURL }

func (r remote) Close(ctx context.Context) error {
	wait := r.client.begin(ctx, "close", r.accountID, struct{}{})
	// The adapter may not answer until its own requests have been.
	r.client.endSession(r.accountID, r.session)
	return wait(ctx, nil)
}
