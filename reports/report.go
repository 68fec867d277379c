package reports

import (
	"encoding/json"
	"io"
)

// SchemaVersion is the version of the JSON report. Fields may be added under it.
const SchemaVersion = 1

// Report is all that a run showed.
type Report struct {
	SchemaVersion int     `json:"schemaVersion"`
	Verdict       Verdict `json:"verdict"`
	Summary       Summary `json:"summary"`

	Certificate Certificate `json:"certificate"`
	Stats       Stats       `json:"stats"`

	// Failures, Warnings and Undecided hold one finding for each cause, the one to
	// mend first at the top.
	Failures  []Finding `json:"failures"`
	Warnings  []Finding `json:"warnings"`
	Undecided []Finding `json:"undecided"`
	Cases     []Case    `json:"cases"`

	// Gate is set if the run was held to a baseline or to requirements.
	Gate *Gate `json:"gate,omitempty"`
	// Parity is set in the report of conform parity.
	Parity *Parity `json:"parity,omitempty"`
	// Shard is set in the report of one shard.
	Shard *Shard `json:"shard,omitempty"`
	// Command is the one that runs all of the catalogue as this run ran its part.
	Command string `json:"command,omitempty"`
	// Interrupted says that the run was stopped, so its failures may not be confirmed.
	Interrupted bool `json:"interrupted,omitempty"`
}

// Shard says which part of a run a report is.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
	// Evidence is what a merge needs. Only conform reads it.
	Evidence json.RawMessage `json:"evidence"`
}

// Verdict is the answer of a run.
type Verdict string

// The verdicts.
const (
	Certified Verdict = "certified"
	Broken    Verdict = "broken"
	// NoVerdict means that nothing failed, and a case was inconclusive or none ran.
	NoVerdict Verdict = "no-verdict"
)

// Summary counts the cases by status. Known counts failures that a baseline excuses.
type Summary struct {
	Passed       int `json:"passed"`
	Failed       int `json:"failed"`
	Known        int `json:"known"`
	Skipped      int `json:"skipped"`
	Inconclusive int `json:"inconclusive"`
}

// Stats says what the run took.
type Stats struct {
	// Cases counts those that ran, and Crashes the crashes in them.
	Cases   int `json:"cases"`
	Crashes int `json:"crashes"`
	// Schedules counts the random plans among the cases. Past the first thousand, those that
	// pass are not listed.
	Schedules int `json:"schedules"`
	// Kills counts the times that the adapter was really killed. One kill is the
	// crash of many cases.
	Kills int `json:"kills"`
	// PassedOnlyAlone counts the cases that went wrong in a process that they
	// shared, and not in one of their own.
	PassedOnlyAlone int `json:"passedOnlyAlone"`
	// HeldMs is the longest that an answer was held back.
	HeldMs     int64 `json:"heldMs"`
	DurationMs int64 `json:"durationMs"`
}

// Certificate states what the run showed, and no more.
type Certificate struct {
	Adapter        string `json:"adapter"`
	AdapterVersion string `json:"adapterVersion"`
	Platform       string `json:"platform"`
	ConformVersion string `json:"conformVersion"`
	Seed           uint64 `json:"seed"`
	// Partial says that only some of the catalogue ran.
	Partial  bool `json:"partial"`
	Thorough bool `json:"thorough,omitempty"`

	// Guarantee is that for text. Kinds has it for each kind of unit that was sent.
	Guarantee Guarantee       `json:"guarantee"`
	Kinds     []KindGuarantee `json:"kinds"`
	Origin    string          `json:"origin"`
	// Inbound is absent for an adapter that does not receive.
	Inbound      *Inbound     `json:"inbound,omitempty"`
	Capabilities []Capability `json:"capabilities"`
	// Gaps says what went wrong in the run that no adapter could have helped, and where
	// the simulated platform stops short of the real wire.
	Gaps []string `json:"gaps,omitempty"`
}

// Inbound is what an adapter promises of the messages that it is sent.
type Inbound struct {
	AckPolicy string    `json:"ackPolicy"`
	Guarantee Guarantee `json:"guarantee"`
	Reason    string    `json:"reason"`
}

// Guarantee is what happens to a send whose outcome is unknown.
type Guarantee string

// The guarantees.
const (
	ExactlyOnce Guarantee = "exactly-once"
	AtLeastOnce Guarantee = "at-least-once"
	AtMostOnce  Guarantee = "at-most-once"
	// None means that a delivery rule broke.
	None Guarantee = "none"
	// NotShown means that no case which ran lost an answer.
	NotShown Guarantee = "not-shown"
)

// KindGuarantee is the guarantee for one kind of unit.
type KindGuarantee struct {
	Kind      string    `json:"kind"`
	Guarantee Guarantee `json:"guarantee"`
	Reason    string    `json:"reason"`
	// Copies counts the duplicates that replayUnknown allowed.
	Copies int `json:"copies"`
}

// Capability is how one capability fared.
type Capability struct {
	Name           string `json:"name"`
	State          State  `json:"state"`
	PlatformAllows bool   `json:"platformAllows"`
	// Reason says why a bridge could not test it. The name may then be an inbound field's.
	Reason string `json:"reason,omitempty"`
}

// State is what the run showed of a capability.
type State string

// The states.
const (
	StateProven      State = "proven"
	StateBroken      State = "broken"
	StateNotDeclared State = "not-declared"
	StateNotTested   State = "not-tested"
)

// Case is the result of one case.
type Case struct {
	ID         string      `json:"id"`
	Status     Status      `json:"status"`
	Violations []Violation `json:"violations"`
	Warnings   []Violation `json:"warnings,omitempty"`
	// Reason says why the case was skipped, inconclusive, or run again.
	Reason string `json:"reason,omitempty"`
	// Hung says that the adapter hung in it or, if it was skipped, in one like it.
	Hung bool `json:"hung,omitempty"`
	// Plan is the file that a failed random plan was saved in, once it was shrunk.
	Plan string `json:"plan,omitempty"`
	// Timeline is set for a case that was replayed.
	Timeline []Event `json:"timeline,omitempty"`
}

// Status is how a case ended.
type Status string

// The statuses.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	// Known is a failure that the baseline excuses.
	Known        Status = "known"
	Skipped      Status = "skipped"
	Inconclusive Status = "inconclusive"
)

// Violation is a rule that a case broke.
type Violation struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Cause   string `json:"cause"`
}

// Finding stands for all the cases with one cause, by the simplest of them.
type Finding struct {
	Violation
	Promise string `json:"promise,omitempty"`
	Fix     string `json:"fix,omitempty"`
	Case    string `json:"case"`
	Count   int    `json:"count"`
	// Also holds what else that case broke.
	Also     []Violation `json:"also,omitempty"`
	Timeline []Event     `json:"timeline,omitempty"`
	// Chat is what that case left in its chats, oldest first.
	Chat []ChatMessage `json:"chat,omitempty"`
	Log  []string      `json:"log,omitempty"`
	// Known says that the baseline excuses it, and Excuse is the reason written there.
	Known  bool   `json:"known,omitempty"`
	Excuse string `json:"excuse,omitempty"`
	// Replay is the command that runs that case again.
	Replay string `json:"replay,omitempty"`
}

// Event is one line of a timeline.
type Event struct {
	// AtMs is the time since the case began, skipped waits included.
	AtMs  int64  `json:"atMs"`
	Actor string `json:"actor"`
	Text  string `json:"text"`
	// Evidence marks an event that shows the violation.
	Evidence bool `json:"evidence,omitempty"`
}

// ChatMessage is a message as a human in the chat saw it. Long text is cut in its middle.
type ChatMessage struct {
	ID   string `json:"id"`
	Chat string `json:"chat"`
	// From is "user", "bot" or, for any but the first account, a name such as "bot 2".
	From    string   `json:"from"`
	Text    string   `json:"text"`
	Files   []string `json:"files,omitempty"`
	Thread  string   `json:"thread,omitempty"`
	ReplyTo string   `json:"replyTo,omitempty"`
	Silent  bool     `json:"silent,omitempty"`
	Edited  bool     `json:"edited,omitempty"`
	Deleted bool     `json:"deleted,omitempty"`
}

// WriteJSON writes the report as indented JSON.
func WriteJSON(w io.Writer, report *Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
