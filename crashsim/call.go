package crashsim

import (
	"context"
	"fmt"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// call makes one adapter call, and attends to the adapter's own until its answer comes or
// the life ends.
func call[Result any](x *execution, c *Call, do func(context.Context) (Result, error)) (result Result, err error) {
	x.attend()
	if c.Point, err = x.arrive(c.Point); err != nil {
		return result, err
	}
	defer x.refuseDuring(c.Point)()
	c.Start = x.stage.world.Mark()
	outer := x.opened(c)

	type answer struct {
		result Result
		err    error
	}
	answered, process := make(chan answer, 1), x.process
	life, began, posts := x.life, c.Start, c.Op == OpSend || c.Op == OpDeliver
	process.calls.Add(1)
	x.crew.run(func() {
		defer process.calls.Done()
		defer func() {
			if panicked := recover(); panicked != nil {
				x.interrupt(halt{Died, fmt.Sprint("the adapter panicked: ", panicked)})
			}
		}()
		result, err := do(process.ctx)
		if posts {
			x.catchUp(life, began, err == nil)
		}
		answered <- answer{result, err}
	})
	for waiting, slowDisk := true, (<-chan time.Time)(nil); waiting; {
		select {
		case got := <-answered:
			process.noise.answered()
			result, c.Err = got.result, got.err
			// A crash at a line comes within the call that wrote it, whenever that returned.
			c.Cut, waiting = x.diedInCall() || x.stage.profile.Wire == fake.UnansweredLines && life.Err() != nil, false
		case <-x.life.Done():
			c.Cut, waiting = true, false
		case <-x.mailbox.rung:
			_, slowDisk = x.attend()
		case <-slowDisk:
			_, slowDisk = x.attend()
		}
	}
	c.End = x.stage.world.Mark()
	x.closed(c, outer)

	x.holding = x.holding || c.Cut
	c.describe(result)
	if err := x.leave(c.Point); err != nil {
		c.Lost = true
		return result, err
	}
	return result, c.Err
}

// catchUp keeps a call open until the platform has read its lines, on a wire where the adapter
// need not wait for that. They are then the call's own, and meet its faults and crashes.
func (x *execution) catchUp(life context.Context, began fake.Moment, succeeded bool) {
	if x.stage.profile.Wire != fake.UnansweredLines {
		return
	}
	if succeeded {
		x.stage.world.AwaitPost(life, began)
	}
	x.stage.world.CatchUp(life)
}

// diedInCall tells an answer from the error that a dead process gives. The
// worker then ends the life, with the reason.
func (x *execution) diedInCall() bool {
	select {
	case <-x.process.Done():
		<-x.life.Done()
		return true
	default:
		return false
	}
}

func (c *Call) describe(result any) {
	switch r := result.(type) {
	case lifecycle.Batch:
		c.Units = len(r.Units)
	case []lifecycle.Part:
		c.Parts = r
	case lifecycle.Finding:
		c.Finding, c.Parts = r.Status, r.Parts
	}
	if c.Cut {
		c.Err = nil
	} else if c.Err != nil {
		c.Finding, c.Parts = "", lifecycle.FailureOf(c.Err).Parts
	}
}
