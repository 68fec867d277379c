package lifecycle

import (
	"cmp"
	"context"
	"errors"
)

// Drop is why an event did not reach the handler.
type Drop string

// The reasons, in the order in which they are looked for.
const (
	DropIgnored      Drop = "ignored"
	DropOwnEcho      Drop = "own-echo"
	DropNoticeEcho   Drop = "notice-echo"
	DropPreflight    Drop = "preflight"
	DropUnauthorized Drop = "unauthorized"
)

// Ticket is the engine's answer to an inbound event.
type Ticket struct {
	Outcome Outcome
	// Drop is set for the outcome Dropped.
	Drop Drop
	// Safe is closed once the event may be acknowledged.
	Safe <-chan struct{}
}

var alreadySafe = func() chan struct{} {
	safe := make(chan struct{})
	close(safe)
	return safe
}()

func dropped(reason Drop) Ticket { return Ticket{Outcome: Dropped, Drop: reason, Safe: alreadySafe} }

// Receive takes an event for the account that its message names, and returns when the
// ack policy allows. Run or Drain gives it to the handler.
func (e *Engine) Receive(ctx context.Context, event Event) (Outcome, error) {
	return awaiting(e.Accept(event))(ctx)
}

func awaiting(ticket Ticket, err error) func(context.Context) (Outcome, error) {
	return func(ctx context.Context) (Outcome, error) {
		if err != nil {
			return "", err
		}
		select {
		case <-ticket.Safe:
			return ticket.Outcome, nil
		case <-ctx.Done():
		}
		select {
		case <-ticket.Safe:
			return ticket.Outcome, nil
		default:
			return "", context.Cause(ctx)
		}
	}
}

// Accept is Receive without the wait. The event is filtered and recorded when it returns.
func (e *Engine) Accept(event Event) (Ticket, error) {
	message := event.Message
	switch {
	case e.records == nil || e.config.Handler == nil:
		return Ticket{}, errors.New("to receive, the engine needs a Handler, and a Store that is a RecordStore")
	case event.Class == ClassIgnore || event.Class == ClassQueued:
		return dropped(DropIgnored), nil
	case message.ID == "" || message.Target.ID == "":
		return Ticket{}, errors.New("an inbound message needs an id and a target id")
	}
	record := Record{ID: event.key(), Status: RecordOpen, Event: event, CreatedAt: e.now()}
	e.mu.Lock()
	ticket, err := e.sift(record)
	e.mu.Unlock()
	if ticket.Outcome != "" || err != nil {
		return ticket, err
	}
	// The caller's functions run unlocked, so they may call the engine.
	if refusal := e.screen(event); refusal != "" {
		return dropped(refusal), nil
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	// A repeat may have come meanwhile.
	if ticket, err := e.sift(record); ticket.Outcome != "" || err != nil {
		return ticket, err
	}
	e.lastSequence++
	record.Sequence = e.lastSequence
	if err := e.putRecord(record); err != nil {
		return Ticket{}, err
	}
	return e.ticket(Dispatched, event, e.line(record)), nil
}

// sift gives a ticket for a repeat or an echo, and an empty one for any other event. The
// engine is locked.
func (e *Engine) sift(record Record) (Ticket, error) {
	event := record.Event
	if r := e.receptions[record.ID]; r != nil {
		return e.ticket(Duplicate, event, r), nil
	}
	switch earlier, found, err := e.records.GetRecord(record.ID); {
	case err != nil:
		return Ticket{}, storeError("looking up the event", err)
	case found && earlier.Status != RecordOpen:
		return Ticket{Outcome: Duplicate, Safe: alreadySafe}, nil
	case event.Message.Sender != nil && event.Message.Sender.IsSelf:
		return dropped(DropOwnEcho), nil
	}
	// An open record that is not in memory was reported as a failed write, so it is written again.
	if echo, err := e.isNoticeEcho(event); err != nil || !echo {
		return Ticket{}, err
	}
	// The platform may announce it again, without the tag.
	if err := e.putRecord(record.closedAs(RecordEcho)); err != nil {
		return Ticket{}, err
	}
	return dropped(DropNoticeEcho), nil
}

func (e *Engine) ticket(outcome Outcome, event Event, r *reception) Ticket {
	declared := e.account(event.Message.AccountID).capabilities.Receive.AckPolicy
	return Ticket{Outcome: outcome, Safe: r.safeUnder(cmp.Or(event.AckPolicy.Kind, declared.Kind))}
}

func (e *Engine) screen(event Event) Drop {
	if e.config.Preflight != nil && !e.config.Preflight(event) {
		return DropPreflight
	}
	var access Access
	if e.config.Access != nil {
		access = e.config.Access(event)
	}
	if !access.allows(event) {
		return DropUnauthorized
	}
	return ""
}

func (e *Engine) putRecord(record Record) error {
	if err := e.records.PutRecord(record); err != nil {
		return storeError("storing the record", err)
	}
	return nil
}
