package reports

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
