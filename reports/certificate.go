package reports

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
	// Bot is set in the report of conform bot.
	Bot *Bot `json:"bot,omitempty"`
}

// Bot is what holds only of a whole bot, which is seen from outside.
type Bot struct {
	// Answer says what one answer looks like.
	Answer string `json:"answer"`
	// Unseen lists what the run could not show.
	Unseen []string `json:"unseen"`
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
