package crashsim

import (
	"cmp"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Op is an adapter call, by its name in the protocol, or a write to the store.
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
)

// OpMarkSending is the write that comes just before each send.
const OpMarkSending = Op("mark-" + lifecycle.StatusSending)

// Place says which piece of work something belongs to.
type Place struct {
	Step int
	// Fallback says which rendering Unit is of.
	Fallback bool
	Unit     int
}

// Point is a store write, an adapter call, or a request within such a call. It
// is named by the work that it is part of, and so is the same in every run.
type Point struct {
	// Life counts the crashes and restarts before it.
	Life int
	Place
	Attempt int
	Op      Op
	// Repeats counts the earlier points that are the same in all of the above.
	Repeats int
	// Request, if set, makes it the Nth request of that effect in the call.
	Request fake.Effect
	Nth     int
}

// String names the point as case ids do: "post.u1.a2" is the first post of the
// second attempt at unit 1. Life is left out.
func (p Point) String() string {
	name := cmp.Or(string(p.Request), string(p.Op))
	if p.Nth > 1 {
		name += strconv.Itoa(p.Nth)
	}
	if p.Step > 0 {
		name += ".m" + strconv.Itoa(p.Step+1)
	}
	if p.Fallback {
		name += ".fallback"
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
