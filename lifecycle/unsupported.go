package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
)

// Unsupported answers every optional Adapter method with errors.ErrUnsupported.
type Unsupported struct{}

// Render is not supported.
func (Unsupported) Render(context.Context, RenderRequest) (Batch, error) {
	return Batch{}, errors.ErrUnsupported
}

// Reconcile is not supported.
func (Unsupported) Reconcile(context.Context, ReconcileRequest) (Finding, error) {
	return Finding{}, errors.ErrUnsupported
}

// Edit is not supported.
func (Unsupported) Edit(context.Context, EditRequest) ([]Part, error) {
	return nil, errors.ErrUnsupported
}

// Delete is not supported.
func (Unsupported) Delete(context.Context, DeleteRequest) error { return errors.ErrUnsupported }

// AfterSendSuccess is not supported.
func (Unsupported) AfterSendSuccess(context.Context, HookRequest) error { return errors.ErrUnsupported }

// AfterCommit is not supported.
func (Unsupported) AfterCommit(context.Context, HookRequest) error { return errors.ErrUnsupported }

// BeginStream is not supported.
func (Unsupported) BeginStream(context.Context, StreamRequest) (json.RawMessage, error) {
	return nil, errors.ErrUnsupported
}

// UpdateStream is not supported.
func (Unsupported) UpdateStream(context.Context, StreamRequest) (json.RawMessage, error) {
	return nil, errors.ErrUnsupported
}

// FinalizeStream is not supported.
func (Unsupported) FinalizeStream(context.Context, StreamRequest) ([]Part, error) {
	return nil, errors.ErrUnsupported
}

// CancelStream is not supported.
func (Unsupported) CancelStream(context.Context, StreamRequest) error { return errors.ErrUnsupported }

// Deliver is not supported.
func (Unsupported) Deliver(context.Context, DeliverRequest) ([]Part, error) {
	return nil, errors.ErrUnsupported
}

// WebhookURL is empty.
func (Unsupported) WebhookURL() string { return "" }

// Close is not supported.
func (Unsupported) Close(context.Context) error { return errors.ErrUnsupported }
