package crashsim

import (
	"context"
	"slices"
	"time"

	"github.com/conform/conform/lifecycle"
)

// handle is the gateway's handler. It answers what the plan says to, and nothing else, so
// that a loop ends at its first turn.
func (x *execution) handle(ctx context.Context, dispatch *lifecycle.Dispatch) error {
	heard := x.heardAs(dispatch.Event)
	x.history.Dispatches = append(x.history.Dispatches, Dispatch{Moment: x.stage.world.Mark(), Heard: heard})
	point, marked := x.stageOf(OpDispatch, heard)
	if marked {
		_ = x.leave(point)
	}
	dispatch.Acknowledge()
	if !heard.ofStep(x.plan) || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	i := heard.Said.Step
	step, record := x.plan.Steps[i], &x.history.Steps[i]
	if record.askedAs == "" {
		record.askedAs = dispatch.Message.ID
	}
	if record.askedAs != dispatch.Message.ID || !step.Sends() {
		return nil
	}
	x.handling = true
	defer func() { x.handling = false }()
	if err := x.think(heard, step.Says.Think); err != nil {
		return err
	}
	// The answer goes where the adapter said that the question came from.
	answer := record.Message
	answer.Target, answer.Relation = dispatch.Message.Target, answering(dispatch.Message.ID, dispatch.Message.Target, step.Route.Reply)
	if step.Live != nil {
		return x.write(i, dispatch.Request(answer))
	}
	_, err := dispatch.Send(ctx, answer)
	return x.unlessRecorded(err)
}

func (x *execution) think(heard *Heard, duration time.Duration) error {
	if x.attend(); duration == 0 {
		return nil
	}
	if heard.Answered.Seq > 0 {
		if err := x.awaitAcks(); err != nil {
			return err
		}
	}
	x.note("engine", "takes "+duration.String()+" over its answer")
	x.stage.world.Outwait(duration)
	return nil
}

// heardAs finds the latest call that passed an event on and had it recorded.
func (x *execution) heardAs(event lifecycle.Event) *Heard {
	m := event.Message
	var found *Heard
	for _, heard := range slices.Backward(x.history.Heard) {
		h := heard.Message
		if h.ID == m.ID && h.AccountID == m.AccountID && h.Target.ID == m.Target.ID && heard.Class == event.Class && heard.Outcome != lifecycle.Duplicate {
			if found = heard; heard.Outcome != lifecycle.Dropped {
				return heard
			}
		}
	}
	if found == nil {
		found = &Heard{Event: event}
	}
	return found
}

// ofStep reports whether the event is a step's own message, as told to that step's account.
func (h *Heard) ofStep(plan *Plan) bool {
	return h.Said != nil && h.Said.Step >= 0 && (h.Prompts() || h.Class == lifecycle.ClassQueued) &&
		!h.Said.Forged && plan.Steps[h.Said.Step].Account == h.Account
}

// stageOf arrives at a stage of an inbound message, if that is a point.
func (x *execution) stageOf(op Op, heard *Heard) (point Point, marked bool) {
	if !heard.ofStep(x.plan) {
		return point, false
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.firstAt(op, heard.Said.Step)
}
