package crashsim

import (
	"context"
	"fmt"
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// perform starts an engine on the store, and goes on from the current step.
func (x *execution) perform() error {
	engine, err := lifecycle.Open(lifecycle.Config{Store: tappedStore{x.store, x}, Clock: skippingClock{x}})
	if err != nil {
		return err
	}
	if err := x.openAccounts(engine); err != nil {
		return err
	}
	for ; x.step < len(x.plan.Steps); x.step++ {
		step := x.plan.Steps[x.step]
		if err := x.begin(step); err != nil {
			return err
		}
		switch step.Do {
		case Send:
			err = x.send(engine)
		case Restart:
			x.step++
			return errCrashed
		case EditParts:
			err = x.editParts(step)
		case DeleteParts:
			err = x.deleteParts(step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *execution) openAccounts(engine *lifecycle.Engine) error {
	capabilities := x.history.Adapter.Capabilities
	if x.plan.WithoutKeys {
		capabilities.Delivery.IdempotencyKey = false
	}
	for _, account := range x.stage.accounts {
		process := x.process
		adapter, err := call(x, &Call{Point: Point{Op: OpOpen}}, func(ctx context.Context) (lifecycle.Adapter, error) {
			return process.Open(ctx, account)
		})
		if err != nil {
			return halt{CannotOpen, "open failed: " + err.Error()}
		}
		x.adapters = append(x.adapters, adapter)
		engine.Attach(account.ID, tappedAdapter{adapter: adapter, x: x}, capabilities)
	}
	return nil
}

func (x *execution) closeAccounts() error {
	for _, adapter := range x.adapters {
		// Close is optional, and how it fails says nothing about delivery.
		_ = tappedAdapter{adapter: adapter, x: x}.Close(x.life)
	}
	return context.Cause(x.life)
}

// begin builds a step's message, unless an earlier life did.
func (x *execution) begin(step Step) (err error) {
	if len(x.history.Steps) > x.step {
		return nil
	}
	record := StepRecord{Bot: x.stage.bots[step.Account].UserID}
	if step.Do != Restart {
		record.Message, err = x.stage.message(x.step, step, x.history.Profile.Name)
	}
	x.history.Steps = append(x.history.Steps, record)
	return err
}

func (x *execution) send(engine *lifecycle.Engine) error {
	record := &x.history.Steps[x.step]
	intent, err := engine.Submit(lifecycle.Request{Message: record.Message})
	if err != nil {
		return err
	}
	record.Intent = intent
	return engine.Drain(x.life)
}

func (x *execution) editParts(step Step) error {
	adapter, message := tappedAdapter{adapter: x.adapters[step.Account], x: x}, x.history.Steps[x.step].Message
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

func (x *execution) deleteParts(step Step) error {
	adapter, message := tappedAdapter{adapter: x.adapters[step.Account], x: x}, x.history.Steps[x.step].Message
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
