package crashsim

import (
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// History is all that happened in one run of a plan.
type History struct {
	Plan    *Plan
	Adapter lifecycle.Description
	Profile *fake.Profile
	// Alone says that the adapter's process served no other case.
	Alone bool
	// Crowd holds the histories of the plan's copies.
	Crowd []*History
	// Start is on the world's clock, which is real until it skips. Ended is real time.
	Start, Ended time.Time

	// Steps holds what each step of the plan that was begun came to.
	Steps  []StepRecord
	Calls  []*Call
	Ledger fake.Ledger
	// Said holds what the accounts were to be told of, Heard what the adapter passed on, and
	// Dispatches what of that reached the handler.
	Said       []*Said
	Heard      []*Heard
	Dispatches []Dispatch
	// NeverAcknowledged says that the run gave up waiting for an acknowledgement.
	NeverAcknowledged bool
	// PolledTightly says that the adapter asked for events again and again with no pause.
	PolledTightly bool
	// Bots holds the platform's id for each account.
	Bots []string
	// Outside is set for a whole bot, which has no calls and no engine.
	Outside *Outside
	// Notes holds what the engine and the harness did, in words.
	Notes []Note
	// Passed lists the points that the run came to, in order.
	Passed []Passage
	// Kills numbers the kill behind each crash or restart that happened. The cases of
	// a cohort share one.
	Kills []int64

	// Secrets are the credentials that the adapter was given. Leaks holds the log
	// lines that show one.
	Secrets []string
	Leaks   []string
	// Malformed holds breaches of the protocol that belong to no call.
	Malformed []error

	Ending Ending
	// Reason explains any ending but Settled. Log holds the adapter's last lines,
	// if it ran alone.
	Reason string
	Log    []string
	// Unfired names the plan's faults and crashes whose point never came.
	Unfired []string
}

// Ending is why a run stopped.
type Ending int

// The endings.
const (
	// Settled means that nothing was left to do.
	Settled Ending = iota
	// Stalled means that the watchdog gave up on a call.
	Stalled
	// Deaf means that the watchdog gave up on the adapter's taking events.
	Deaf
	// Died means that the adapter exited by itself.
	Died
	// Endless means that calls or requests went on past any sensible number.
	Endless
	// CannotOpen means that the adapter failed to open an account.
	CannotOpen
	// Aborted means that the harness itself could not go on.
	Aborted
	// CutOff means that the adapter wrote more than a limit allows, and was killed.
	CutOff
)

// StepRecord is a step as the engine was given it, and as it left it.
type StepRecord struct {
	Message lifecycle.Message
	// Bot is the platform's id for the step's account.
	Bot string
	// Intent is the last state stored, for a step that sends.
	Intent lifecycle.Intent
	// Submitted holds the id of each message that a prepared dispatcher handed over for it, once.
	Submitted []string

	// These are about what happens only once, however often the step is done. askedAs is
	// the id under which its question first reached the handler.
	spoken, paused bool
	askedAs        string
}

// Said is a message that the platform was to tell every account of.
type Said struct {
	fake.Message
	Moment   fake.Moment
	ChatKind fake.ChatKind
	// Step is -1 for a message that is no step's own.
	Step int
	// TagOf is the serial of the message whose hidden data it was given.
	TagOf int
	// Forged says that it is in no chat. Its ID is empty if there was no webhook to forge for.
	Forged bool

	// accepted says, for each account, that the engine has taken it. givenUp says that no one
	// waits for that.
	accepted                          []bool
	givenUp, acknowledged, followedUp bool
	notBefore                         time.Time
	diskWait                          time.Duration
}

// Heard is one inbound call.
type Heard struct {
	lifecycle.Event
	Account int
	// Said is nil for an echo, and for whatever else no step accounts for.
	Said   *Said
	Policy lifecycle.AckKind
	// Answered is zero if the answer never went out.
	Start, Answered fake.Moment
	Outcome         lifecycle.Outcome
	Drop            lifecycle.Drop
	Err             error
	// DiskFailed says that the plan had it answered with an error.
	DiskFailed bool
}

// Dispatch is one run of the handler.
type Dispatch struct {
	fake.Moment
	Heard *Heard
}

// Call is one call to the adapter.
type Call struct {
	Point
	Start, End fake.Moment
	// Cut says that no answer came. Lost says that the engine never learned of the
	// answer, which is so for every cut call.
	Cut, Lost bool

	// Landed is what the adapter was told not to send again. Part is what it was
	// asked to edit or delete.
	Landed []lifecycle.Part
	Part   lifecycle.Part
	// Stage is that of its live message, if it is for one.
	Stage lifecycle.LiveStage

	// Parts is what it reported, beside an error too.
	Parts   []lifecycle.Part
	Units   int
	Finding lifecycle.FindingStatus
	Err     error

	// Requests holds the requests that arrived while the call was open.
	Requests []*fake.Request
}

// Note is something that the engine or the harness did.
type Note struct {
	fake.Moment
	Actor, Text string
	// Routine marks a note that a short timeline can leave out.
	Routine bool
}

// Passage is a run's coming to a point. Seq places it in the ledger.
type Passage struct {
	Point
	Seq int
	// At is real time.
	At time.Time
}

// assignRequests gives each request to the innermost call that was open when it arrived. A
// poll is no call's doing.
func (h *History) assignRequests() {
	var open []*Call
	calls := h.Calls
	for i := range h.Ledger.Requests {
		request := &h.Ledger.Requests[i]
		for ; len(calls) > 0 && calls[0].Start.Seq < request.Seq; calls = calls[1:] {
			open = append(open, calls[0])
		}
		for len(open) > 0 && open[len(open)-1].End.Seq < request.Seq {
			open = open[:len(open)-1]
		}
		if len(open) > 0 && request.Effect != fake.Receive {
			c := open[len(open)-1]
			c.Requests = append(c.Requests, request)
		}
	}
}
