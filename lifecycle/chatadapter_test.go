package lifecycle_test

import (
	"context"
	"encoding/json"

	. "github.com/conform/conform/lifecycle"
)

// Render makes a unit of each attachment and card, and of each piece of text that fits the limit.
func (c *chat) Render(_ context.Context, request RenderRequest) (batch Batch, err error) {
	add := func(kind UnitKind, text string) { _ = batch.Add(kind, text) }
	for _, payload := range request.Message.Payloads {
		text := payload.Text
		for limit := c.can.Text.MaxLength; limit > 0 && len(text) > limit; text = text[limit:] {
			add(UnitText, text[:limit])
		}
		if text != "" {
			add(UnitText, text)
		}
		for _, attachment := range payload.Attachments {
			add(UnitMedia, attachment.Name)
		}
		if payload.Card != nil {
			add(UnitCard, payload.Card.Title)
		}
	}
	return batch, nil
}

func (c *chat) Send(ctx context.Context, r SendRequest) ([]Part, error) {
	return c.add(ctx, call{"send", textOf(r.Unit), r.IdempotencyKey, r.Message})
}

func (c *chat) Reconcile(ctx context.Context, r ReconcileRequest) (Finding, error) {
	if err := c.fault(ctx, call{"reconcile", textOf(r.Unit), r.IdempotencyKey, r.Message}).err; err != nil {
		return Finding{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if found := c.withKey(r.IdempotencyKey); found != nil {
		return Finding{Status: FoundSent, Parts: []Part{part(found.ID)}}, nil
	}
	return Finding{Status: FoundNothing}, nil
}

func (c *chat) Edit(ctx context.Context, r EditRequest) ([]Part, error) {
	return c.change(ctx, call{"edit", textOf(r.Unit), r.IdempotencyKey, r.Message}, r.Part.PlatformMessageID)
}

func (c *chat) Delete(ctx context.Context, r DeleteRequest) error {
	_, err := c.change(ctx, call{"delete", r.Part.PlatformMessageID, r.IdempotencyKey, Message{Target: r.Target}}, r.Part.PlatformMessageID)
	return err
}

// BeginStream answers with the post's id as the state.
func (c *chat) BeginStream(ctx context.Context, r StreamRequest) (json.RawMessage, error) {
	parts, err := c.add(ctx, call{"begin", r.Text, r.IdempotencyKey, r.Message})
	if err != nil {
		return nil, err
	}
	return json.RawMessage(parts[0].PlatformMessageID), nil
}

func (c *chat) UpdateStream(ctx context.Context, r StreamRequest) (json.RawMessage, error) {
	_, err := c.change(ctx, call{"update", r.Text, r.IdempotencyKey, r.Message}, string(r.State))
	return nil, err
}

func (c *chat) FinalizeStream(ctx context.Context, r StreamRequest) ([]Part, error) {
	return c.change(ctx, call{"finalize", textOf(r.Units[0]), r.IdempotencyKey, r.Message}, string(r.State))
}

func (c *chat) CancelStream(ctx context.Context, r StreamRequest) error {
	_, err := c.change(ctx, call{"cancel", r.Reason, r.IdempotencyKey, r.Message}, string(r.State))
	return err
}

// channel opens its chat, after it has done what opening asks.
type channel struct {
	*chat
	opening func(Account) error
}

func (c channel) Describe() Description { return Description{Platform: "qa", Capabilities: c.can} }

func (c channel) Open(_ context.Context, account Account) (Adapter, error) {
	return c.chat, c.opening(account)
}
