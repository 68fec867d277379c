package crashsim

import (
	"cmp"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Op is an adapter call, by its name in the protocol, a write to the store, or a stage of
// an inbound message.
type Op string

// The adapter calls.
const (
	OpOpen             Op = "open"
	OpClose            Op = "close"
	OpRender           Op = "render"
	OpSend             Op = "send"
	OpReconcile        Op = "reconcile"
	OpEdit             Op = "edit"
	OpDelete           Op = "delete"
	OpAfterSendSuccess Op = "afterSendSuccess"
	OpAfterCommit      Op = "afterCommit"
	OpBeginStream      Op = "live.begin"
	OpUpdateStream     Op = "live.update"
	OpFinalizeStream   Op = "live.finalize"
	OpCancelStream     Op = "live.cancel"
	OpDeliver          Op = "deliver"
)

// The stages of an inbound message. Each is a point only the first time in a life, since
// how often a platform repeats itself is not the same from run to run.
const (
	OpOffer          = Op(fake.Offered)
	OpInbound     Op = "inbound"
	OpRecordEvent Op = "record-event"
	OpDispatch    Op = "dispatch"
	OpCommitEvent Op = "commit-event"
	// OpPermit is the engine's answer to the inbound call.
	OpPermit Op = "permit"
	OpAck       = Op(fake.Acknowledged)
)

// The writes that a plan may name without a run to go by.
const (
	OpRecord Op = "record"
	// OpMarkSending comes just before each send.
	OpMarkSending       = Op("mark-" + lifecycle.StatusSending)
	OpMarkCommitting    = Op("mark-" + lifecycle.StatusCommitting)
	OpMarkUnknown    Op = "mark-unknown"
	OpStoreFinal     Op = "store-final"
)

// Place says which piece of work something belongs to.
type Place struct {
	Step int `json:"step"`
	// Fallback says which rendering Unit is of.
	Fallback bool `json:"fallback,omitempty"`
	// Preview, above zero, makes it work on the step's nth preview. Unit then counts its writes.
	Preview int `json:"preview,omitempty"`
	Unit    int `json:"unit,omitempty"`
}

// Point is a store write, an adapter call, or a request within such a call. It
// is named by the work that it is part of, and so is the same in every run.
type Point struct {
	// Life counts the crashes and restarts before it.
	Life int `json:"life,omitempty"`
	Place
	Attempt int `json:"attempt,omitempty"`
	Op      Op  `json:"op"`
	// Repeats counts the earlier points that are the same in all of the above.
	Repeats int `json:"repeats,omitempty"`
	// Request, if set, makes it the Nth request of that effect in the call.
	Request fake.Effect `json:"request,omitempty"`
	Nth     int         `json:"nth,omitempty"`
}

// String names the point as case ids do: "post.u1.a2" is the first post of the
// second attempt at unit 1. Life is left out.
func (p Point) String() string {
	name := cmp.Or(string(p.Request), string(p.Op))
	if p.Request == "" && (p.Op == OpEdit || p.Op == OpDelete) {
		// Their requests have the same names.
		name += "-call"
	}
	if p.Nth > 1 {
		name += strconv.Itoa(p.Nth)
	}
	if p.Step > 0 {
		name += ".m" + strconv.Itoa(p.Step+1)
	}
	if p.Fallback {
		name += ".fallback"
	}
	if p.Preview > 0 {
		name += ".preview"
	}
	if p.Preview > 1 {
		name += strconv.Itoa(p.Preview)
	}
	if p.Attempt > 0 || p.Unit > 0 {
		name += ".u" + strconv.Itoa(p.Unit) + ".a" + strconv.Itoa(p.Attempt)
	}
	if p.Repeats > 0 {
		name += ".again" + strconv.Itoa(p.Repeats)
	}
	return name
}

// marksPoint reports whether requests of an effect recur from run to run. Reads
// during a send do not: an adapter may cache them.
func marksPoint(op Op, effect fake.Effect) bool {
	switch effect {
	case fake.Other:
		return false
	case fake.Lookup:
		return op == OpReconcile
	default:
		return op != OpOpen && op != OpClose
	}
}
