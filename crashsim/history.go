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
	// Died means that the adapter exited by itself.
	Died
	// Endless means that calls or requests went on past any sensible number.
	Endless
	// CannotOpen means that the adapter failed to open an account.
	CannotOpen
	// Aborted means that the harness itself could not go on.
	Aborted
)

// StepRecord is a step as the engine was given it, and as it left it.
type StepRecord struct {
	Message lifecycle.Message
	// Bot is the platform's id for the step's account.
	Bot string
	// Intent is the last state stored, for a Send step.
	Intent lifecycle.Intent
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

// assignRequests gives each call the requests that arrived while it was open.
func (h *History) assignRequests() {
	calls := h.Calls
	for i := range h.Ledger.Requests {
		request := &h.Ledger.Requests[i]
		for len(calls) > 0 && calls[0].End.Seq < request.Seq {
			calls = calls[1:]
		}
		if len(calls) > 0 && calls[0].Start.Seq < request.Seq {
			calls[0].Requests = append(calls[0].Requests, request)
		}
	}
}
