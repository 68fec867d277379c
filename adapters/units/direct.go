package units

import (
	"context"
	"strconv"

	"github.com/conform/conform/lifecycle"
)

// Deliver is a direct path: it renders a message and sends each unit once, with the
// fallback for what the platform refuses. So it shows what the durable path would.
func Deliver(ctx context.Context, adapter lifecycle.Adapter, request lifecycle.DeliverRequest) (parts []lifecycle.Part, err error) {
	render := lifecycle.RenderRequest{Message: request.Message}
	batch, err := adapter.Render(ctx, render)
	for next := 0; err == nil && next < len(batch.Units); {
		var sent []lifecycle.Part
		sent, err = adapter.Send(ctx, lifecycle.SendRequest{
			Message: request.Message.Envelope(), Unit: batch.Units[next], Attempt: 1,
			IdempotencyKey: lifecycle.WriteKey(request.IdempotencyKey, strconv.FormatBool(render.Fallback), strconv.Itoa(next)),
		})
		if err == nil {
			parts, next = append(parts, sent...), next+1
		} else if lifecycle.FailureOf(err).Kind == lifecycle.KindInvalidPayload && !render.Fallback {
			render.Fallback = true
			batch, err = adapter.Render(ctx, render)
		}
	}
	if err != nil {
		return nil, after(parts, err)
	}
	return parts, nil
}
