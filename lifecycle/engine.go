package lifecycle

import (
	"container/list"
	"sync"
)

// Config is what an engine needs. Only Store is required.
type Config struct {
	Store Store
	Clock Clock
	// OnHookError is told of a hook that failed. The message is sent all the same.
	OnHookError func(Intent, error)

	// Handler is given the inbound events. It needs a Store that is a RecordStore.
	Handler Handler
	// OnHandlerError is told of a handler that failed. Its event counts as handled.
	OnHandlerError func(Event, error)
	// Preflight, if set, drops the events for which it returns false.
	Preflight func(Event) bool
	// Access says who may prompt the account where an event came from. Without it, every
	// human may and no bot.
	Access func(Event) Access
}

// Engine sends and receives messages through adapters, and keeps each in a store until
// its outcome is known. It is safe for concurrent use, and starts no goroutine
// outside Run.
type Engine struct {
	config Config
	// records is nil if the store keeps none.
	records RecordStore

	mu       sync.Mutex
	accounts map[string]*account
	// jobs holds every intent that is not Finished, by id.
	jobs         map[string]*job
	lanes        map[laneKey]*lane
	lastSequence int64
	// notices holds the jobs of the notices that are still to land.
	notices map[*job]bool
	// receptions holds the open records by id, and undispatched the queues whose head is
	// not with the handler.
	receptions   map[string]*reception
	queues       map[laneKey]*inboundQueue
	undispatched list.List
	// idle is told whenever a job stops being busy.
	idle *sync.Cond
	// leases counts the busy jobs and the running handlers, and runs the calls to Run.
	leases, runs int
	// changed wakes Run and Drain whenever a job moves.
	changed signal
}

type account struct {
	attachment
	// attached says that Attach has named the account, if only with a nil adapter.
	attached    bool
	pausedUntil Millis
	ready       readyJobs
}

// attachment is what a lease needs of its account.
type attachment struct {
	adapter      Adapter
	capabilities Capabilities
	// channel is the platform that Connect learnt.
	channel string
	// configuration counts the calls to Reconfigured.
	configuration int
}

// Open loads the unfinished intents and records of a store. They go on once their account
// is attached, and Run, Drain or Send is called.
func Open(config Config) (*Engine, error) {
	if config.Clock == nil {
		config.Clock = realClock{}
	}
	intents, err := config.Store.Unfinished()
	if err != nil {
		return nil, storeError("loading intents", err)
	}
	e := &Engine{
		config: config, accounts: map[string]*account{}, jobs: map[string]*job{}, lanes: map[laneKey]*lane{},
		notices: map[*job]bool{}, receptions: map[string]*reception{}, queues: map[laneKey]*inboundQueue{},
	}
	e.idle = sync.NewCond(&e.mu)
	for _, intent := range intents {
		e.lastSequence = max(e.lastSequence, intent.Sequence)
		j := &job{durability: Required}
		if intent.Live.Stage == StageWriting {
			abandon(&intent)
			if err := e.write(j, &intent, Synced); err != nil {
				return nil, err
			}
		}
		e.place(j, intent)
	}
	if e.records, _ = config.Store.(RecordStore); e.records == nil {
		return e, nil
	}
	records, err := e.records.OpenRecords()
	if err != nil {
		return nil, storeError("loading records", err)
	}
	for _, record := range records {
		e.lastSequence = max(e.lastSequence, record.Sequence)
		e.line(record)
	}
	return e, nil
}

// Attach gives an account its adapter, in place of any that it had. With a nil adapter its
// events and messages are recorded, and wait.
func (e *Engine) Attach(accountID string, adapter Adapter, capabilities Capabilities) {
	e.mu.Lock()
	defer e.mu.Unlock()
	a := e.account(accountID)
	a.adapter, a.capabilities, a.attached = adapter, capabilities, true
	for _, l := range e.lanes {
		if l.key.account == accountID {
			e.offer(l)
		}
	}
	e.changed.wake()
}

func (e *Engine) account(id string) *account {
	if e.accounts[id] == nil {
		e.accounts[id] = &account{}
	}
	return e.accounts[id]
}

func (e *Engine) now() Millis { return MillisOf(e.config.Clock.Now()) }
