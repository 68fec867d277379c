package crashsim

import (
	"context"
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Layers puts a gateway's own code around the engine, so that a run judges it too. Any
// field may be nil. Each is called anew for every life of every case.
type Layers struct {
	// Store wraps the store that survives a crash.
	Store func(lifecycle.RecordStore) lifecycle.RecordStore
	// Adapter wraps each adapter before the engine is given it. It must call the adapter only
	// while it is being called itself.
	Adapter func(lifecycle.Adapter) lifecycle.Adapter
	// Config changes what the engine is opened with.
	Config func(*lifecycle.Config)
}

func (x *execution) startEngine() (err error) {
	var store lifecycle.RecordStore = x.store
	if x.layers.Store != nil {
		store = x.layers.Store(store)
	}
	config := lifecycle.Config{
		Store: tappedStore{store, x}, Clock: skippingClock{x}, Handler: x.handle,
		Access: func(lifecycle.Event) lifecycle.Access { return lifecycle.Access{AllowBots: x.plan.AllowBots} },
	}
	if x.layers.Config != nil {
		x.layers.Config(&config)
	}
	x.engine, err = lifecycle.Open(config)
	return err
}

func (x *execution) tapped(account int) lifecycle.Adapter {
	return tappedAdapter{x.adapters[account], x}
}

func (x *execution) openAccounts() error {
	capabilities := x.history.Adapter.Capabilities
	if x.plan.WithoutKeys {
		capabilities.Delivery.IdempotencyKey = false
	}
	for i, account := range x.stage.accounts {
		process := x.process
		account.Gateway = gateway{x.mailbox, x.life, process.ctx, i}
		x.engine.Attach(account.ID, nil, capabilities)
		opened, err := call(x, &Call{Point: Point{Op: OpOpen, Place: Place{Step: x.step}}}, func(ctx context.Context) (lifecycle.Adapter, error) {
			return process.Open(ctx, account)
		})
		if err != nil {
			return halt{CannotOpen, "open failed: " + err.Error()}
		}
		x.adapters = append(x.adapters, opened)
		adapter := x.tapped(i)
		if x.layers.Adapter != nil {
			adapter = x.layers.Adapter(adapter)
		}
		x.engine.Attach(account.ID, adapter, capabilities)
		if x.plan.Listens {
			if err := x.stage.bots[i].Reach(opened.WebhookURL()); err != nil {
				return halt{CannotOpen, "open gave a webhookUrl that cannot be used: " + err.Error()}
			}
		}
	}
	if !x.plan.Listens {
		return nil
	}
	return x.require("it never asked for events, and gave no webhookUrl", x.allListen)
}

func (x *execution) allListen() bool {
	return !slices.ContainsFunc(x.stage.bots, func(bot *fake.Account) bool { return !bot.Listening() })
}

func (x *execution) closeAccounts() error {
	if x.plan.Listens {
		x.stage.world.HurryPolls()
	}
	for i := range x.adapters {
		// Close is optional, and how it fails says nothing about delivery.
		if err := x.tapped(i).Close(x.life); err != nil && x.plan.Listens {
			x.stillListens = true
		}
	}
	return context.Cause(x.life)
}
