package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/conform/conform/lifecycle"
)

// Channel is one account of a channel with a direct path.
type Channel struct {
	Engine       *lifecycle.Engine
	Adapter      lifecycle.Adapter
	Capabilities lifecycle.Capabilities
	// Durable opts in to durable delivery.
	Durable bool
	// NeedsHooks says that the direct path has local effects, such as an echo cache, which
	// only the adapter's hooks can keep on the durable one.
	NeedsHooks bool
}

// Deliver sends a final durably if it may, and else by the adapter's direct path, once and
// with no retry. The parts name whatever landed, also beside an error.
func (c Channel) Deliver(ctx context.Context, request lifecycle.Request) ([]lifecycle.Part, error) {
	delivery := c.DeliverDurably(ctx, request)
	if delivery.Answer != Unsupported && delivery.Answer != NotApplicable || !visible(request.Message) {
		return delivery.Receipt.Parts, delivery.Err
	}
	message := request.Message
	if !c.Capabilities.Delivery.Direct {
		return nil, fmt.Errorf("durable delivery is %s, and the adapter has no direct path: %w", delivery.Answer, errors.ErrUnsupported)
	}
	// A prepared dispatcher submits under the message's id.
	if message.ID = cmp.Or(message.ID, request.IdempotencyKey); message.ID == "" {
		return nil, errors.New("the request needs an idempotency key, or its message an id")
	}
	key := lifecycle.WriteKey("direct", message.Channel, message.AccountID, cmp.Or(request.IdempotencyKey, message.ID))
	parts, err := c.Adapter.Deliver(ctx, lifecycle.DeliverRequest{Message: message, IdempotencyKey: key})
	if err != nil {
		return lifecycle.FailureOf(err).Parts, err
	}
	return parts, nil
}

// Handler has answer make each event's final, and delivers that.
func (c *Channel) Handler(answer func(context.Context, lifecycle.Event) (lifecycle.Message, error)) lifecycle.Handler {
	return func(ctx context.Context, dispatch *lifecycle.Dispatch) error {
		final, err := answer(ctx, dispatch.Event)
		if err == nil {
			_, err = c.Deliver(ctx, dispatch.Request(final))
		}
		return err
	}
}

// SendContext sends a prepared dispatcher's final durably.
type SendContext func(context.Context, lifecycle.Message) (lifecycle.Receipt, error)

// Prepared leaves delivery to a dispatcher: the engine records the event before it, commits
// it after, and sends nothing of its own. Only finals that go through send are inside the
// engine's guarantee.
func Prepared(dispatcher func(ctx context.Context, event lifecycle.Event, send SendContext) error) lifecycle.Handler {
	return func(ctx context.Context, dispatch *lifecycle.Dispatch) error {
		return dispatcher(ctx, dispatch.Event, dispatch.Send)
	}
}
