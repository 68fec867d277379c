package crashsim

import (
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Plan is one case: what is said, and what goes wrong.
type Plan struct {
	ID     string
	Steps  []Step
	Faults []Fault
	// Crashes happen in order, each in the life that the one before it began.
	Crashes []Crash
	// WithoutKeys hides the adapter's idempotency keys from the engine, so that
	// an unknown send is looked up.
	WithoutKeys bool
	// Alone asks for a process that serves no other case.
	Alone bool
	// Crowd is how many copies of the plan run beside it, each with accounts of its
	// own, in a process that serves nothing else. Such a plan has no crashes.
	Crowd int
}

// Step is one thing that the gateway does. The next waits until it has settled.
type Step struct {
	Do Action
	// Account counts from 0. All accounts share the world's chats.
	Account  int
	Route    Route
	Payloads []Payload
	// Backlog is how many messages the human has already written there.
	Backlog int
	// Of is the step whose stored receipt an EditParts or DeleteParts works from.
	Of int
}

// Action is what a step does.
type Action int

// The actions.
const (
	Send Action = iota
	Restart
	EditParts
	DeleteParts
)

// Route is where a message goes, and why.
type Route struct {
	Chat     fake.ChatKind
	InThread bool
	Reply    Reply
	Silent   bool
	// Relation is for a message that is no reply. It may be empty.
	Relation lifecycle.RelationKind
}

// Reply is how a message answers one of the human's.
type Reply int

// The ways to reply.
const (
	NoReply Reply = iota
	PlainReply
	QuoteReply
	ReplyToDeleted
)

// Payload is a payload to send, with what a reader must see of it.
type Payload struct {
	Text   string
	Format lifecycle.Format
	Files  []File
	Card   *lifecycle.Card
	// Notice marks the message as a gateway's failure notice.
	Notice bool

	// Shows holds the runs of text that must be seen, in order, however the
	// markup between them is rendered.
	Shows []string
	// Links must be shown, or be behind some text.
	Links []string
	// Unbroken holds runs that should not be split between two messages.
	Unbroken []string
}

// File is an attachment. A Remote one is given by URL, and the others by path.
type File struct {
	fake.File
	Kind   lifecycle.AttachmentKind
	Remote bool
}

// Fault is trouble for the request at a point.
type Fault struct {
	fake.Fault
	At Point
	// Lasting repeats the fault for as long as the adapter's call tries again.
	Lasting bool
}

// Refuse is a fault for the point of an adapter call: the platform's port is
// closed when the call begins.
const Refuse fake.FaultKind = "refuse"

// Crash ends the engine and the adapter just before a point, or just after it.
type Crash struct {
	At    Point
	After bool
	// Downtime is skipped before the restart. Chatter is how many messages the
	// human writes meanwhile, where the interrupted message was going.
	Downtime time.Duration
	Chatter  int
	// Parrot has the human write the very text of that message, too.
	Parrot bool
}

// String names the crash as case ids do, such as "after-post.u0.a1".
func (c Crash) String() string {
	if c.After {
		return "after-" + c.At.String()
	}
	return "before-" + c.At.String()
}

func (p *Plan) accounts() int {
	count := 1
	for _, step := range p.Steps {
		count = max(count, step.Account+1)
	}
	return count
}

func (p *Plan) restarts() bool {
	return len(p.Crashes) > 0 || slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Do == Restart })
}
