package protocol

import (
	"context"

	"github.com/conform/conform/lifecycle"
)

// remote is one open account of a Client.
type remote struct {
	lifecycle.Unsupported
	client    *Client
	accountID string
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
	receipt := &request.Receipt
	receipt.PlatformMessageIDs, receipt.Parts = listed(receipt.PlatformMessageIDs), listed(receipt.Parts)
	return r.client.call(ctx, method, r.accountID, request, nil)
}

func (r remote) Close(ctx context.Context) error {
	return r.client.call(ctx, "close", r.accountID, struct{}{}, nil)
}
