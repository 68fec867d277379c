package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// Access says who may prompt an account in a chat.
type Access struct {
	AllowBots AllowBots
	// NeedsMention drops what humans write in a room without mentioning the account. It
	// has no bearing on bots.
	NeedsMention bool
}

// AllowBots says which of other bots' messages reach the handler.
type AllowBots string

// The modes. Empty means BotsOff.
const (
	BotsOff      AllowBots = "off"
	BotsMentions AllowBots = "mentions"
	BotsOn       AllowBots = "on"
)

func (a Access) allows(event Event) bool {
	if event.fromBot() {
		return a.AllowBots == BotsOn || a.AllowBots == BotsMentions && event.Mentioned
	}
	return !a.NeedsMention || event.Mentioned || event.Message.Target.Kind == TargetDirect
}

func (i Event) fromBot() bool { return i.Message.Sender != nil && i.Message.Sender.IsBot }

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
	case event.Class == ClassIgnore:
		return dropped(DropIgnored), nil
	case message.ID == "" || message.Target.ID == "":
		return Ticket{}, errors.New("an inbound message needs an id and a target id")
	}
	// The caller's functions run unlocked, so they may call the engine.
	own := message.Sender != nil && message.Sender.IsSelf
	var refusal Drop
	if !own && !event.echoesNotice() {
		refusal = e.screen(event)
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	record := Record{ID: event.key(), Status: RecordOpen, Event: event, CreatedAt: e.now()}
	policy := cmp.Or(event.AckPolicy.Kind, e.account(message.AccountID).capabilities.Receive.AckPolicy.Kind)
	if r := e.receptions[record.ID]; r != nil {
		return Ticket{Outcome: Duplicate, Safe: r.safeUnder(policy)}, nil
	}
	if _, found, err := e.records.GetRecord(record.ID); err != nil {
		return Ticket{}, storeError("looking up the event", err)
	} else if found {
		return Ticket{Outcome: Duplicate, Safe: alreadySafe}, nil
	}
	if own {
		return dropped(DropOwnEcho), nil
	}
	switch echo, err := e.isNoticeEcho(event); {
	case err != nil:
		return Ticket{}, err
	case echo:
		// The platform may announce it again, without the tag.
		return dropped(DropNoticeEcho), e.putRecord(record.closedAs(RecordEcho))
	case refusal != "":
		return dropped(refusal), nil
	}
	e.lastSequence++
	record.Sequence = e.lastSequence
	if err := e.putRecord(record); err != nil {
		return Ticket{}, err
	}
	return Ticket{Outcome: Dispatched, Safe: e.line(record).safeUnder(policy)}, nil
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

// Connect opens an account with the engine as its gateway, and attaches it. If the
// account receives, it does so until ctx ends or the adapter is closed.
func (e *Engine) Connect(ctx context.Context, channel Channel, account Account) (Adapter, error) {
	description := channel.Describe()
	// An adapter may pass events on before it has opened.
	e.Attach(account.ID, nil, description.Capabilities)
	account.Gateway = gateway{e, description.Platform, account.ID}
	adapter, err := channel.Open(ctx, account)
	if err != nil {
		return nil, fmt.Errorf("opening account %q: %w", account.ID, err)
	}
	e.Attach(account.ID, adapter, description.Capabilities)
	return adapter, nil
}

type gateway struct {
	engine             *Engine
	channel, accountID string
}

func (g gateway) Inbound(ctx context.Context, event Event) (Outcome, error) {
	return g.Accept(event)(ctx)
}

func (g gateway) Accept(event Event) func(context.Context) (Outcome, error) {
	event.Message.Channel, event.Message.AccountID, event.Message.Direction = g.channel, g.accountID, Inbound
	return awaiting(g.engine.Accept(event))
}

func (g gateway) Submit(ctx context.Context, message Message) (Receipt, error) {
	message.Channel, message.AccountID = cmp.Or(message.Channel, g.channel), g.accountID
	return g.engine.Send(ctx, Request{Message: message})
}
