package crashsim

import (
	"context"
	"errors"
	"slices"

	"github.com/conform/conform/lifecycle"
)

// liveOf begins a step's live message, once in each life.
func (x *execution) liveOf(i int, request lifecycle.Request) (live *lifecycle.Live, err error) {
	if x.lives[i] != nil {
		return x.lives[i], nil
	}
	step := x.plan.Steps[i]
	request.Message.Origin = nil
	if step.Live.LateReply {
		request.Message.Relation = nil
	}
	x.lives[i], err = x.engine.Begin(lifecycle.LiveRequest{Request: request, Mode: step.Live.Mode, Format: step.Payloads[0].Format})
	return x.lives[i], err
}

func (x *execution) sendBlock(i int) error {
	final := x.plan.Steps[i].Of
	live, err := x.liveOf(final, lifecycle.Request{Message: x.history.Steps[final].Message})
	if err != nil {
		return err
	}
	_, err = live.Block(x.life, x.history.Steps[i].Message.Payloads...)
	return x.unlessRecorded(err)
}

// write shows a step's drafts, and ends with its final.
func (x *execution) write(i int, request lifecycle.Request) error {
	plan := x.plan.Steps[i].Live
	live, err := x.liveOf(i, request)
	if err != nil {
		return err
	}
	for _, draft := range plan.Drafts {
		live.Update(draft)
		if err := live.Flush(x.life); err != nil {
			return err
		}
	}
	if record := &x.history.Steps[i]; !record.paused {
		record.paused = true
		x.pause(plan, record)
	}
	if plan.Cancelled {
		return x.unlessRecorded(live.Cancel(x.life, "the user stopped it"))
	}
	final := request.Message
	final.Payloads = x.withBlocks(i, final.Payloads)
	_, err = live.Finalize(x.life, final)
	return x.unlessRecorded(err)
}

func (x *execution) pause(plan *Live, record *StepRecord) {
	world := x.stage.world
	if plan.Pause > 0 {
		x.note("engine", "takes "+plan.Pause.String()+" over the final")
		world.Skip(plan.Pause)
	}
	if !plan.Removed {
		return
	}
	for _, message := range slices.Backward(world.Ledger().Messages) {
		if message.Sender == record.Bot && record.Intent.Live.Shows() {
			x.note("human", "deletes the preview")
			world.Remove(message.Chat, message.ID)
			return
		}
	}
}

// withBlocks makes the whole answer of a final's own payloads: it repeats the blocks, with
// their text run together as a model would give it.
func (x *execution) withBlocks(final int, own []lifecycle.Payload) (whole []lifecycle.Payload) {
	for i, step := range x.plan.Steps[:final] {
		if step.Do == Block && step.Of == final {
			whole = append(whole, x.history.Steps[i].Message.Payloads...)
		}
	}
	if last := len(whole) - 1; last >= 0 && whole[last].Kind() == lifecycle.UnitText && own[0].Kind() == lifecycle.UnitText && whole[last].Format == own[0].Format {
		whole[last].Text += "\n\n" + own[0].Text
		own = own[1:]
	}
	return append(whole, own...)
}

// unlessRecorded drops the error of a send that failed or was parked, which the history has.
func (x *execution) unlessRecorded(err error) error {
	if _, recorded := errors.AsType[*lifecycle.Failure](err); recorded || x.life.Err() != nil {
		return context.Cause(x.life)
	}
	return err
}
