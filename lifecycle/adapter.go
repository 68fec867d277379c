package lifecycle

import (
	"context"
	"encoding/json"
)

// Channel is an integration with one platform. It opens an Adapter for each
// account.
type Channel interface {
	Describe() Description
	// Open returns once the account can send. If it is to receive, it does so until ctx
	// ends or the adapter is closed.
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
	// NotDriven names the capabilities and inbound fields that a bridge cannot get at, each
	// with the reason. It counts only for conform's own bridges.
	NotDriven map[string]string `json:"notDriven,omitempty"`
}

// Account is one bot identity on a platform.
type Account struct {
	ID         string     `json:"accountId"`
	Connection Connection `json:"connection"`
	// StateDir is the adapter's own folder. It survives a restart.
	StateDir string `json:"stateDir"`
	// Receive asks the adapter to pass inbound events to Gateway.
	Receive bool            `json:"receive"`
	Config  json.RawMessage `json:"config,omitempty"`
	Gateway Gateway         `json:"-"`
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
	// The stream methods show a message natively as it is written. Begin and Update answer
	// with the state that the next call is given. Cancel leaves nothing in the chat, also
	// when the stream has timed out or been finalized.
	BeginStream(ctx context.Context, request StreamRequest) (state json.RawMessage, err error)
	UpdateStream(ctx context.Context, request StreamRequest) (state json.RawMessage, err error)
	FinalizeStream(ctx context.Context, request StreamRequest) ([]Part, error)
	CancelStream(ctx context.Context, request StreamRequest) error
	// Deliver is the channel's own direct path for a whole message.
	Deliver(ctx context.Context, request DeliverRequest) ([]Part, error)
	// WebhookURL is where the platform is to push the account's events, if it does.
	WebhookURL() string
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

// StreamRequest is one write to a native stream.
type StreamRequest struct {
	// Message has one payload, the text so far, except at a cancel.
	Message Message `json:"message"`
	// State is the adapter's own JSON, as it last answered it. The engine stores it.
	State json.RawMessage `json:"state"`
	// Text is all the text so far, or the final text. It need not continue the last.
	Text string `json:"text,omitempty"`
	// Units is the final as the adapter rendered it, and Reason says why a stream is cancelled.
	Units          []Unit `json:"units,omitempty"`
	Reason         string `json:"reason,omitempty"`
	IdempotencyKey string `json:"idempotencyKey"`
}

// DeliverRequest is a whole message for the direct path.
type DeliverRequest struct {
	Message        Message `json:"message"`
	IdempotencyKey string  `json:"idempotencyKey"`
}

// HookRequest tells an adapter of a message that has landed whole.
type HookRequest struct {
	Message Message `json:"message"`
	Receipt Receipt `json:"receipt"`
}
