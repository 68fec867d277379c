package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Batch is a message rendered for one platform.
type Batch struct {
	Units          []Unit    `json:"units"`
	Atomicity      Atomicity `json:"atomicity,omitempty"`
	IdempotencyKey string    `json:"idempotencyKey,omitempty"`
}

// Atomicity says what a unit's permanent failure does to the rest of a batch.
type Atomicity string

// AllOrRetryRemaining, the default, fails the intent at the first unit that
// cannot be sent. BestEffortParts passes over such a unit unless it is Required.
const (
	AllOrRetryRemaining Atomicity = "all_or_retry_remaining"
	BestEffortParts     Atomicity = "best_effort_parts"
)

// Unit is what one Send call delivers. Payload is the adapter's own JSON.
type Unit struct {
	Index    int             `json:"index"`
	Kind     UnitKind        `json:"kind,omitempty"`
	Payload  json.RawMessage `json:"payload"`
	Required bool            `json:"required"`
}

// UnitKind is the sort of content in a unit or a part.
type UnitKind string

// The kinds of unit.
const (
	UnitText    UnitKind = "text"
	UnitMedia   UnitKind = "media"
	UnitVoice   UnitKind = "voice"
	UnitCard    UnitKind = "card"
	UnitPreview UnitKind = "preview"
	UnitUnknown UnitKind = "unknown"
)

// Add appends a required unit that carries payload as JSON.
func (b *Batch) Add(kind UnitKind, payload any) error {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return fmt.Errorf("encoding unit %d: %w", len(b.Units), err)
	}
	b.Units = append(b.Units, Unit{Index: len(b.Units), Kind: kind, Payload: encoded, Required: true})
	return nil
}

// Render has the adapter render a message. If it does not render, each payload
// becomes one unit that carries the payload itself.
func Render(ctx context.Context, adapter Adapter, request RenderRequest) (Batch, error) {
	batch, err := adapter.Render(ctx, request)
	if !errors.Is(err, errors.ErrUnsupported) {
		return batch, err
	}
	batch = Batch{}
	for _, payload := range request.Message.Payloads {
		if err := batch.Add(payload.Kind(), payload); err != nil {
			return Batch{}, err
		}
	}
	return batch, nil
}
