package crashsim

import (
	"context"
	"fmt"
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/turn"
)

// perform starts an engine on the store, and goes on from the current step.
func (x *execution) perform() error {
	if err := x.startEngine(); err != nil {
		return err
	}
	if err := x.openAccounts(); err != nil {
		return err
	}
	for x.step < len(x.plan.Steps) {
		end := x.plan.GroupEnd(x.step)
		if err := x.begin(end); err != nil {
			return err
		}
		for i := x.step; i < end; i++ {
			if err := x.act(i); err != nil {
				return err
			}
		}
		if err := x.settle(x.plan.Steps[x.step:end]); err != nil {
			return err
		}
		x.step = end
	}
	if x.plan.Listens {
		return x.hearLast()
	}
	return x.engine.Drain(x.life)
}

// begin builds the messages of the steps before end, unless an earlier life did.
func (x *execution) begin(end int) error {
	first := len(x.history.Steps)
	for i := first; i < end; i++ {
		step := x.plan.Steps[i]
		record := StepRecord{Bot: x.stage.bots[step.Account].UserID}
		if step.Do != Restart {
			var err error
			if record.Message, err = x.stage.message(i, step, x.history.Profile.Name); err != nil {
				return err
			}
		}
		x.history.Steps = append(x.history.Steps, record)
	}
	for i := first; i < end; i++ {
		if step, block := x.plan.Steps[i], &x.history.Steps[i].Message; step.Do == Block {
			block.Relation = x.history.Steps[step.Of].Message.Relation
		}
	}
	return nil
}

// act does a step. A later life does it again, as a gateway's caller would.
func (x *execution) act(i int) error {
	x.acting = i
	switch step, record := x.plan.Steps[i], &x.history.Steps[i]; {
	case step.Do == Restart:
		x.step = i + 1
		return errCrashed
	case step.Do == EditParts:
		return x.editParts(i)
	case step.Do == DeleteParts:
		return x.deleteParts(i)
	case step.Do == Hear:
		return x.speak(i)
	case step.Do == Block:
		return x.sendBlock(i)
	case step.Do == Deliver:
		return x.deliver(i)
	case step.Live != nil:
		return x.write(i, lifecycle.Request{Message: record.Message})
	default:
		intent, err := x.engine.Submit(lifecycle.Request{Message: record.Message})
		if err == nil {
			record.Intent = intent
		}
		return err
	}
}

func (x *execution) settle(group []Step) error {
	if !slices.ContainsFunc(group, func(s Step) bool { return s.Do == Hear }) {
		return x.engine.Drain(x.life)
	}
	if err := x.hearOut(); err != nil || !x.followUp() {
		return err
	}
	return x.hearOut()
}

// deliver sends by the direct path, and words the result as an intent would hold it.
func (x *execution) deliver(i int) error {
	record := &x.history.Steps[i]
	channel := turn.Channel{Adapter: x.tapped(x.plan.Steps[i].Account), Capabilities: x.history.Adapter.Capabilities}
	parts, err := channel.Deliver(x.life, lifecycle.Request{Message: record.Message})
	if x.life.Err() != nil {
		return context.Cause(x.life)
	}
	intent := &record.Intent
	intent.Status, intent.Parts, intent.Landed = lifecycle.StatusSent, parts, nil
	if err != nil {
		intent.Status, intent.Failure = lifecycle.StatusFailed, lifecycle.FailureOf(err)
	}
	return nil
}

func (x *execution) editParts(i int) error {
	step := x.plan.Steps[i]
	adapter, message := x.tapped(step.Account), x.history.Steps[i].Message
	batch, err := lifecycle.Render(x.life, adapter, lifecycle.RenderRequest{Message: message})
	if err != nil || len(batch.Units) == 0 {
		return context.Cause(x.life)
	}
	for _, part := range x.storedParts(step.Of, func(can fake.Abilities) bool { return can.Editable }) {
		request := lifecycle.EditRequest{Message: message.Envelope(), Part: part, Unit: batch.Units[0], IdempotencyKey: partKey(message, part)}
		// The call is in the history, for the rules to read.
		_, _ = adapter.Edit(x.life, request)
	}
	return context.Cause(x.life)
}

func (x *execution) deleteParts(i int) error {
	step := x.plan.Steps[i]
	adapter, message := x.tapped(step.Account), x.history.Steps[i].Message
	for _, part := range x.storedParts(step.Of, func(can fake.Abilities) bool { return can.Deletable }) {
		_ = adapter.Delete(x.life, lifecycle.DeleteRequest{Target: message.Target, Part: part, IdempotencyKey: partKey(message, part)})
	}
	return context.Cause(x.life)
}

func partKey(message lifecycle.Message, part lifecycle.Part) string {
	return lifecycle.WriteKey(message.ID, fmt.Sprint(part.Index))
}

// storedParts lists the parts in a step's receipt that name a message which the
// platform allows to be handled so.
func (x *execution) storedParts(step int, allows func(fake.Abilities) bool) []lifecycle.Part {
	receipt := x.history.Steps[step].Intent.Receipt
	if receipt == nil {
		return nil
	}
	messages := x.stage.world.Ledger().Messages
	return slices.DeleteFunc(slices.Clone(receipt.Parts), func(part lifecycle.Part) bool {
		return !slices.ContainsFunc(messages, func(m fake.Message) bool {
			return m.FromBot && m.ID == part.PlatformMessageID && allows(x.history.Profile.Kinds[m.Kind()])
		})
	})
}
