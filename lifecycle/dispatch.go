package lifecycle

import (
	"context"
	"errors"
	"strconv"
	"sync"
)

// Handler answers an inbound event. The events of one chat or thread come one at a time,
// in order. If it has not returned by a restart, or ends with ErrStore or the end of ctx,
// the event is dispatched again.
type Handler func(ctx context.Context, dispatch *Dispatch) error

// Dispatch is one run of the handler.
type Dispatch struct {
	Event

	engine    *Engine
	reception *reception

	mu       sync.Mutex
	requests int
	// failure is an error of the store that the handler was given.
	failure error
}

// Request gives a message the next key of this event. The keys are the same each time
// that the event is dispatched, so no answer is sent twice.
func (d *Dispatch) Request(message Message) Request {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := d.reception.record.ID + "-" + strconv.Itoa(d.requests)
	d.requests++
	if message.ID == "" {
		message.ID = key
	}
	return Request{Message: message, IdempotencyKey: key}
}

// Send is [Engine.Send] under the next key of this event.
func (d *Dispatch) Send(ctx context.Context, message Message) (Receipt, error) {
	receipt, err := d.engine.Send(ctx, d.Request(message))
	if errors.Is(err, ErrStore) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.failure = err
	}
	return receipt, err
}

// Acknowledge lets the adapter acknowledge the event, under AckManual.
func (d *Dispatch) Acknowledge() { d.reception.release() }

// reception is an open record in memory.
type reception struct {
	record Record
	queue  *inboundQueue
	// released is closed by release, and committed when the record is.
	released, committed chan struct{}
	release             func()
}

// inboundQueue holds the open records of one target, oldest first.
type inboundQueue struct {
	key        laneKey
	receptions []*reception
}

func (r *reception) safeUnder(policy AckKind) <-chan struct{} {
	switch policy {
	case AckAfterDurableSend:
		return r.committed
	case AckManual:
		return r.released
	default:
		return alreadySafe
	}
}

// line puts an open record in its queue. The engine is locked.
func (e *Engine) line(record Record) *reception {
	key := laneKeyOf(record.Event.Message)
	if e.queues[key] == nil {
		e.queues[key] = &inboundQueue{key: key}
		e.undispatched.PushBack(e.queues[key])
	}
	r := &reception{record: record, queue: e.queues[key], released: make(chan struct{}), committed: make(chan struct{})}
	r.release = sync.OnceFunc(func() { close(r.released) })
	r.queue.receptions, e.receptions[record.ID] = append(r.queue.receptions, r), r
	e.changed.wake()
	return r
}

// claimDispatch takes the head of the queue that has waited longest. The engine is locked.
func (e *Engine) claimDispatch() *Dispatch {
	for next := e.undispatched.Front(); next != nil && e.config.Handler != nil; next = next.Next() {
		queue := next.Value.(*inboundQueue)
		if r := queue.receptions[0]; e.account(queue.key.account).adapter != nil && !e.awaitsReceipt(r.record.Event) {
			e.undispatched.Remove(next)
			e.leases++
			return &Dispatch{Event: r.record.Event, engine: e, reception: r}
		}
	}
	return nil
}

// move runs the handler and commits the record. Its error is the store's, or that of ctx.
func (d *Dispatch) move(ctx context.Context) error {
	e, status := d.engine, RecordEcho
	e.mu.Lock()
	echo, err := e.isNoticeEcho(d.Event)
	e.mu.Unlock()
	if err != nil {
		return err
	}
	if !echo {
		if err := d.handle(ctx); err != nil {
			return err
		}
		status = RecordHandled
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	r := d.reception
	if err := e.putRecord(r.record.closedAs(status)); err != nil {
		return err
	}
	r.release()
	close(r.committed)
	delete(e.receptions, r.record.ID)
	r.queue.receptions[0], r.queue.receptions = nil, r.queue.receptions[1:]
	return nil
}

func (d *Dispatch) handle(ctx context.Context) error {
	err := d.engine.config.Handler(ctx, d)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, ErrStore):
		return err
	case d.failure != nil:
		return d.failure
	case err != nil && d.engine.config.OnHandlerError != nil:
		d.engine.config.OnHandlerError(d.Event, err)
	}
	return nil
}

func (d *Dispatch) release() {
	e, queue := d.engine, d.reception.queue
	e.mu.Lock()
	defer e.mu.Unlock()
	e.leases--
	if len(queue.receptions) > 0 {
		e.undispatched.PushBack(queue)
	} else {
		delete(e.queues, queue.key)
	}
	e.changed.wake()
}
