package lifecycle

import (
	"fmt"
	"sync"
)

// Config is what an engine needs. Only Store is required.
type Config struct {
	Store Store
	Clock Clock
	// OnHookError is told of a hook that failed. The message is sent all the same.
	OnHookError func(Intent, error)
}

// Engine sends messages through adapters, and keeps each intent in a store until
// its outcome is known. It is safe for concurrent use, and starts no goroutine
// outside Run.
type Engine struct {
	config Config

	mu       sync.Mutex
	accounts map[string]*account
	// jobs holds every intent that is not Finished, by id.
	jobs         map[string]*job
	lanes        map[laneKey]*lane
	lastSequence int64
	// turns counts the busy jobs, and runs the calls to Run.
	turns, runs int
	// changed wakes Run and Drain whenever a job moves.
	changed signal
}

type account struct {
	attachment
	pausedUntil Millis
	ready       readyJobs
}

// attachment is what a turn needs of its account.
type attachment struct {
	adapter  Adapter
	delivery DeliveryCapabilities
	// configuration counts the calls to Reconfigured.
	configuration int
}

// Open loads the unfinished intents of a store. They go on once their account
// is attached, and Run, Drain or Send is called.
func Open(config Config) (*Engine, error) {
	if config.Clock == nil {
		config.Clock = realClock{}
	}
	intents, err := config.Store.Unfinished()
	if err != nil {
		return nil, fmt.Errorf("loading intents: %w", err)
	}
	e := &Engine{config: config, accounts: map[string]*account{}, jobs: map[string]*job{}, lanes: map[laneKey]*lane{}}
	for _, intent := range intents {
		e.lastSequence = max(e.lastSequence, intent.Sequence)
		e.place(&job{durability: Required}, intent)
	}
	return e, nil
}

// Attach gives an account its adapter, in place of any that it had.
func (e *Engine) Attach(accountID string, adapter Adapter, capabilities Capabilities) {
	e.mu.Lock()
	defer e.mu.Unlock()
	a := e.account(accountID)
	a.adapter, a.delivery = adapter, capabilities.Delivery
	e.changed.wake()
}

func (e *Engine) account(id string) *account {
	if e.accounts[id] == nil {
		e.accounts[id] = &account{}
	}
	return e.accounts[id]
}

func (e *Engine) now() Millis { return MillisOf(e.config.Clock.Now()) }
