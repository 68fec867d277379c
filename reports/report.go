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

// WriteJSON writes the report as indented JSON.
func WriteJSON(w io.Writer, report *Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
