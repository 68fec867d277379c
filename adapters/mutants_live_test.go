package adapters_test

import (
	"context"

	"github.com/conform/conform/lifecycle"
)

var liveMutants = map[string]variant{
	"live.no-gap": {name: "ends a stream by deleting it and posting the final", of: slack, focus: "stream/short/thread/clean",
		finalizeStream: func(ctx context.Context, a *account, r lifecycle.StreamRequest) (parts, error) {
			if err := a.CancelStream(ctx, r); err != nil {
				return nil, err
			}
			return a.Send(ctx, lifecycle.SendRequest{Message: r.Message.Envelope(), Unit: r.Units[0], IdempotencyKey: r.IdempotencyKey})
		}},

	"live.no-orphan": {name: "cancels a stream by writing no more to it", of: slack, focus: "stream-cancelled/short/thread/clean",
		cancelStream: func(context.Context, *account, lifecycle.StreamRequest) error { return nil }},

	"live.one-final": {name: "forgets what a stream has shown, and ends it with the whole text", of: slack, focus: "stream/short/thread/clean",
		finalizeStream: func(ctx context.Context, a *account, r lifecycle.StreamRequest) (parts, error) {
			r.State = without(r.State, "sent")
			return a.FinalizeStream(ctx, r)
		}},
}
