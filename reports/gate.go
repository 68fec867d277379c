package reports

// Gate is how a run compares with its baseline and its requirements.
type Gate struct {
	// Baseline is the path of the file, if there is one.
	Baseline string `json:"baseline,omitempty"`
	// Updated says that the run rewrote the baseline, so no difference from the old one fails it.
	Updated bool `json:"updated,omitempty"`
	// Required holds the requirements, met or not.
	Required []string `json:"required,omitempty"`
	// Changes holds all that differs. Those that fail the run come first.
	Changes []Change `json:"changes"`
	// Update is the command that writes the changes into the baseline, where that is the way on.
	Update string `json:"update,omitempty"`
}

// Change is one difference from what the gate expects.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Subject is the rule, capability, kind of unit or requirement that it is about.
	Subject string `json:"subject"`
	// Text says it in one sentence.
	Text string `json:"text"`
	// Fails says that it fails the run.
	Fails bool `json:"fails"`
}

// ChangeKind is the sort of a Change.
type ChangeKind string

// The kinds of change.
const (
	NewFailure       ChangeKind = "new-failure"
	Mended           ChangeKind = "mended"
	LostCapability   ChangeKind = "lost-capability"
	WeakerGuarantee  ChangeKind = "weaker-guarantee"
	UnmetRequirement ChangeKind = "unmet-requirement"
	// Gain is a new capability or a stronger guarantee.
	Gain ChangeKind = "gain"
	// Note is what the gate could not check or do, or a cause that conform now words otherwise.
	Note ChangeKind = "note"
)
