package lifecycle

import (
	"context"
	"encoding/json"
	"strings"
)

// Gateway is what an adapter calls, for one account.
type Gateway interface {
	// Inbound passes an event on. Its answer is the permission to acknowledge the event
	// to the platform; after an error the platform must be left to offer it again.
	Inbound(ctx context.Context, event Event) (Outcome, error)
	// Submit sends a message durably, for a dispatcher that owns delivery. A second
	// message with the same ID sends nothing.
	Submit(ctx context.Context, message Message) (Receipt, error)
}

// OrderedGateway is a Gateway that keeps the order of events which wait at the same time.
type OrderedGateway interface {
	Gateway
	// Accept is the first half of Inbound: the event has its place when Accept returns, and
	// wait is the rest. It may be called from a read loop, so it never blocks for long, nor
	// for an answer of the adapter's.
	Accept(event Event) (wait func(context.Context) (Outcome, error))
}

// Event is something that happened on a platform, as its adapter has normalized it. The ID of its
// message is the one that a receipt for that message would hold.
type Event struct {
	Message Message `json:"message"`
	// Class defaults to ClassMessage.
	Class     Class `json:"class,omitempty"`
	Mentioned bool  `json:"mentioned,omitempty"`
	// AckPolicy, if set, takes the place of the declared one for this event.
	AckPolicy AckPolicy `json:"ackPolicy,omitzero"`
}

// Class is the sort of an inbound event.
type Class string

// The classes. An ignored event leaves no trace, so it hides no other with its id.
const (
	ClassMessage  Class = "message"
	ClassCommand  Class = "command"
	ClassEdit     Class = "edit"
	ClassReaction Class = "reaction"
	ClassIgnore   Class = "ignore"
	// ClassQueued is an event that the adapter is about to put in a durable queue of its own,
	// and will pass on from there. The engine ignores it.
	ClassQueued Class = "queued"
)

// Prompts reports whether the event is something newly said, as against a change.
func (i Event) Prompts() bool {
	return i.Class == "" || i.Class == ClassMessage || i.Class == ClassCommand
}

// Text joins the text of the event's payloads.
func (i Event) Text() string {
	texts := make([]string, len(i.Message.Payloads))
	for n, payload := range i.Message.Payloads {
		texts[n] = payload.Text
	}
	return strings.Join(texts, "\n")
}

// Answer makes a message for the chat and thread that the event came from. It points at
// no message; set Relation.ReplyToID for that.
func (i Event) Answer(payloads ...Payload) Message {
	m := i.Message
	return Message{
		Channel: m.Channel, AccountID: m.AccountID, Direction: Outbound, Target: m.Target, Payloads: payloads,
		Relation: &Relation{Kind: RelationReply, InboundMessageID: m.ID, ThreadID: m.ThreadID()},
	}
}

// key is what a repeat of the event shares with it. An edit or a reaction has the id of
// its message, so what it says counts too.
func (i Event) key() string {
	m := i.Message
	if i.Prompts() {
		return WriteKey("inbound", m.Channel, m.AccountID, m.Target.ID, m.ID)
	}
	says, _ := json.Marshal([]any{m.Sender, m.Payloads, m.Timestamp})
	return WriteKey(string(i.Class), m.Channel, m.AccountID, m.Target.ID, m.ID, string(says))
}

// Outcome is what became of an inbound event.
type Outcome string

// The outcomes.
const (
	Dispatched Outcome = "dispatched"
	Duplicate  Outcome = "duplicate"
	Dropped    Outcome = "dropped"
)

// AckPolicy says when an event may be acknowledged. It governs the transport's ack and
// the polling offset, and never a read mark or a typing sign.
type AckPolicy struct {
	Kind AckKind `json:"kind"`
	// Reason excuses AckImmediate: webhook-timeout or platform-contract.
	Reason string `json:"reason,omitempty"`
}

// AckKind is one of the four policies.
type AckKind string

// The policies. Empty means AckAfterRecord.
const (
	// AckImmediate does not wait for the engine, so a crash can lose the event.
	AckImmediate   AckKind = "immediate"
	AckAfterRecord AckKind = "after-record"
	// AckAfterDurableSend waits until the handler has returned. By then each Send that it
	// waited for has landed, failed or been parked.
	AckAfterDurableSend AckKind = "after-durable-send"
	// AckManual waits for [Dispatch.Acknowledge], or else for the handler to return.
	AckManual AckKind = "manual"
)
