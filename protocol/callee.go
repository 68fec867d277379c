package protocol

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// callee is the half of either side that answers requests.
type callee struct {
	out     *outbox
	calls   sync.WaitGroup
	open    atomic.Int64
	cancels sync.Map // request id to context.CancelFunc
}

// work gives the result of one request.
type work func(context.Context) (any, error)

// start answers a request from a goroutine of its own.
func (c *callee) start(ctx context.Context, request frame, do work) {
	ctx, cancel := context.WithCancel(ctx)
	c.cancels.Store(string(request.ID), cancel)
	c.open.Add(1)
	c.calls.Go(func() {
		defer cancel()
		result, err := do(ctx)
		c.open.Add(-1)
		// The other side may use the id again as soon as it has the answer.
		c.cancels.Delete(string(request.ID))
		if err != nil {
			c.refuse(request, encodeError(err))
		} else if present(request.ID) {
			c.out.respond(request.ID, result, nil)
		}
	})
}

func (c *callee) refuse(request frame, failure *wireError) {
	if present(request.ID) {
		c.out.respond(request.ID, nil, failure)
	}
}

// cancel ends the context of the request that a notification names.
func (c *callee) cancel(notification frame) {
	id := gjson.GetBytes(notification.Params, "id").Raw
	if cancel, open := c.cancels.Load(id); open && present([]byte(id)) {
		cancel.(context.CancelFunc)()
	}
}
