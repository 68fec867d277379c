package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
)

// Channel is an integration with one platform. It opens an Adapter for each
// account.
type Channel interface {
	Describe() Description
	Open(ctx context.Context, account Account) (Adapter, error)
}

// Description is what a Channel says about itself.
type Description struct {
	Name         string       `json:"name"`
	Version      string       `json:"version,omitempty"`
	Platform     string       `json:"platform,omitempty"`
	Capabilities Capabilities `json:"capabilities"`
	// MaxAccounts is how many accounts may be open and busy at once. Zero means
	// no limit.
	MaxAccounts int `json:"maxAccounts"`
}

// Account is one bot identity on a platform.
type Account struct {
	ID         string     `json:"accountId"`
	Connection Connection `json:"connection"`
	// StateDir is the adapter's own folder. It survives a restart.
	StateDir string          `json:"stateDir"`
	Receive  bool            `json:"receive"`
	Config   json.RawMessage `json:"config,omitempty"`
}

// Connection holds baseUrl, token, and whatever else a platform's clients need.
type Connection map[string]string

// BaseURL stands for the origin of the platform's API. It has no trailing slash.
func (c Connection) BaseURL() string { return c["baseUrl"] }

// Token is the account's credential.
func (c Connection) Token() string { return c["token"] }

// Adapter speaks to a platform as one account. Only Send is needed: embed
// Unsupported for the rest. A method that fails returns a *Failure; any other
// error means that the outcome is unknown.
type Adapter interface {
	// Render cuts a message into units. It has no effect on the platform.
	Render(ctx context.Context, request RenderRequest) (Batch, error)
	// Send delivers one unit, and names every platform message that it became.
	Send(ctx context.Context, request SendRequest) ([]Part, error)
	// Reconcile asks the platform whether an earlier Send landed.
	Reconcile(ctx context.Context, request ReconcileRequest) (Finding, error)
	Edit(ctx context.Context, request EditRequest) ([]Part, error)
	Delete(ctx context.Context, request DeleteRequest) error
	// AfterSendSuccess and AfterCommit carry the channel's local effects. A
	// crash may repeat either, and never skips one.
	AfterSendSuccess(ctx context.Context, request HookRequest) error
	AfterCommit(ctx context.Context, request HookRequest) error
	Close(ctx context.Context) error
}

// RenderRequest asks for a message's units. With Fallback the platform has
// refused one of them, and a plainer form is wanted. The engine goes on from the
// position of the refused unit, so the units before it must cover the same
// content in both renderings.
type RenderRequest struct {
	Message  Message `json:"message"`
	Fallback bool    `json:"fallback"`
}

// SendRequest is one attempt at one unit. Message has no payloads.
type SendRequest struct {
	Message Message `json:"message"`
	Unit    Unit    `json:"unit"`
	// IdempotencyKey is the same on every attempt at this unit, and on nothing else.
	IdempotencyKey string `json:"idempotencyKey"`
	Attempt        int    `json:"attempt"`
	// Landed lists the parts of this unit that must not be sent again.
	Landed []Part `json:"landed"`
}

// ReconcileRequest repeats a send whose outcome is unknown. Since is when its
// first attempt began.
type ReconcileRequest struct {
	SendRequest
	Since Millis `json:"since"`
}

// Finding is what a look-up found.
type Finding struct {
	Status FindingStatus `json:"status"`
	Parts  []Part        `json:"parts,omitempty"`
}

// FindingStatus says how much of a unit is on the platform.
type FindingStatus string

// The findings. Only FoundNothing allows the whole unit to be sent again.
const (
	FoundSent    FindingStatus = "sent"
	FoundNothing FindingStatus = "not_sent"
	FoundPartial FindingStatus = "partial"
	Unresolved   FindingStatus = "unresolved"
)

// EditRequest replaces the content of Part with that of Unit.
type EditRequest struct {
	Message        Message `json:"message"`
	Part           Part    `json:"part"`
	Unit           Unit    `json:"unit"`
	IdempotencyKey string  `json:"idempotencyKey"`
}

// DeleteRequest removes Part from the chat.
type DeleteRequest struct {
	Target         Target `json:"target"`
	Part           Part   `json:"part"`
	IdempotencyKey string `json:"idempotencyKey"`
}

// HookRequest tells an adapter of a message that has landed whole.
type HookRequest struct {
	Message Message `json:"message"`
	Receipt Receipt `json:"receipt"`
}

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

// Close is not supported.
func (Unsupported) Close(context.Context) error { return errors.ErrUnsupported }
