package reports

// Parity compares two ways of sending the same messages: an adapter's direct path and the
// durable one, or two adapters.
type Parity struct {
	// Left and Right name the two sides.
	Left  string `json:"left"`
	Right string `json:"right"`
	// Against says that they are two adapters.
	Against bool `json:"against,omitempty"`
	// Answer says in a sentence whether it is safe to switch, and with what guarantee.
	Answer string `json:"answer"`
	// Safe says that every condition which applies was measured and met, and so was the guarantee.
	Safe       bool        `json:"safe"`
	Conditions []Condition `json:"conditions"`
	// Replayed holds all that the two sides did, in the report of one case.
	Replayed *Difference `json:"replayed,omitempty"`
}

// InState lists the ids of the conditions in a state.
func (p *Parity) InState(state ConditionState) (ids []string) {
	for _, c := range p.Conditions {
		if c.State == state {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Condition is one thing that must hold before the switch.
type Condition struct {
	ID      string         `json:"id"`
	Promise string         `json:"promise"`
	State   ConditionState `json:"state"`
	// Evidence says what was measured, or why nothing was.
	Evidence    string       `json:"evidence"`
	Differences []Difference `json:"differences,omitempty"`
}

// ConditionState is what was shown of a condition.
type ConditionState string

// The states of a condition.
const (
	Met   ConditionState = "met"
	Unmet ConditionState = "unmet"
	// NotMeasured is a condition that applies, and that no case could show.
	NotMeasured ConditionState = "not-measured"
	// NotApplicable is one about something that the adapter does not have.
	NotApplicable ConditionState = "not-applicable"
)

// Difference stands for all the cases in which the sides differ in one way, by the simplest.
type Difference struct {
	Case  string `json:"case"`
	Count int    `json:"count"`
	// What says how they differ. Left and Right hold the lines to show side by side.
	What   string   `json:"what"`
	Left   []string `json:"left"`
	Right  []string `json:"right"`
	Fix    string   `json:"fix,omitempty"`
	Replay string   `json:"replay,omitempty"`
}
