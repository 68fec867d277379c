package lifecycle

import "encoding/json"

// LiveMode is how a message shows while it is being written.
type LiveMode string

// The modes.
const (
	// LivePartial keeps the text so far in one draft.
	LivePartial LiveMode = "partial"
	// LiveBlock sends each finished block as a message of its own.
	LiveBlock LiveMode = "block"
	// LiveProgress keeps a status line in one draft.
	LiveProgress LiveMode = "progress"
	// LiveNative uses the platform's own stream, or else a draft.
	LiveNative LiveMode = "native"
)

// LiveStage is how far the writing of a live message has come.
type LiveStage string

// The stages. An intent that is not live has none.
const (
	StageWriting LiveStage = "writing"
	// StageAbandoned follows a restart during the writing. The same key can still finish it.
	StageAbandoned LiveStage = "abandoned"
	// StageEnded has its final, or was cancelled.
	StageEnded LiveStage = "ended"
)

// LiveState is the preview of an intent.
type LiveState struct {
	Mode  LiveMode  `json:"mode"`
	Stage LiveStage `json:"stage"`
	// Receipt names a draft while it shows, and Stream is the adapter's state of a native
	// stream.
	Receipt      *Receipt        `json:"receipt,omitempty"`
	Stream       json.RawMessage `json:"stream,omitempty"`
	VisibleSince Millis          `json:"visibleSince,omitempty"`
	// Opening is the preview's first write, until its outcome is known.
	Opening *Opening `json:"opening,omitempty"`

	CanFinalizeInPlace bool   `json:"canFinalizeInPlace,omitempty"`
	LastRenderedHash   string `json:"lastRenderedHash,omitempty"`
	StaleAfterMs       int64  `json:"staleAfterMs,omitempty"`
	// Halted says that the preview takes no more updates.
	Halted bool `json:"halted,omitempty"`
	// Lost says that a preview may show whose id could not be found again.
	Lost bool `json:"lost,omitempty"`
	// CancelReason is what Cancel was given.
	CancelReason string `json:"cancelReason,omitempty"`
	// Round counts the restarts of the writing, and Writes the writes in this one. They
	// keep the keys apart.
	Round  int `json:"round,omitempty"`
	Writes int `json:"writes,omitempty"`
}

// Opening is all that it takes to repeat a preview's first write.
type Opening struct {
	// Message has the text so far as its payload. Unit is nil for a native stream.
	Message Message `json:"message"`
	Unit    *Unit   `json:"unit,omitempty"`
}

// Shows reports whether a preview is, or may be, in the chat and can still be reached.
func (s LiveState) Shows() bool { return s.Receipt != nil || s.Stream != nil || s.Opening != nil }

func (s LiveState) awaitsFinal() bool { return s.Stage == StageWriting || s.Stage == StageAbandoned }

// spoil gives a preview up: it takes no more updates, and the final is sent afresh.
func (s *LiveState) spoil() { s.Halted, s.CanFinalizeInPlace = true, false }

func (s *LiveState) forget() { s.Receipt, s.Stream, s.CanFinalizeInPlace = nil, nil, false }
