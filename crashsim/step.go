package crashsim

import (
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Step is one thing that the gateway does or hears. The next waits until it has settled.
type Step struct {
	Do Action `json:"do,omitempty"`
	// Account counts from 0. All accounts share the world's chats.
	Account  int       `json:"account,omitempty"`
	Route    Route     `json:"route,omitzero"`
	Payloads []Payload `json:"payloads,omitempty"`
	// WithNext begins the next step at once.
	WithNext bool `json:"withNext,omitempty"`
	// Backlog is how many messages the human has already written there.
	Backlog int `json:"backlog,omitempty"`
	// Of is the step whose stored receipt an EditParts or DeleteParts works from, whose tags
	// a Hear copies, or whose final a Block is part of.
	Of int `json:"of,omitempty"`
	// Says is for Hear.
	Says *Utterance `json:"says,omitempty"`
	// Live, if set, shows the message as it is written.
	Live *Live `json:"live,omitempty"`
}

// Action is what a step does.
type Action string

// The actions. A step that names none sends.
const (
	Send        Action = ""
	Restart     Action = "restart"
	EditParts   Action = "edit"
	DeleteParts Action = "delete"
	// Hear has someone speak on the step's route. Its payloads, if any, are the answer.
	Hear Action = "hear"
	// Block sends its payloads as a block of a later step's live message.
	Block Action = "block"
	// Deliver sends by the adapter's direct path.
	Deliver Action = "deliver"
)

// Sends reports whether the step puts a message of its own in the chat.
func (s Step) Sends() bool {
	return s.Do == Send || s.Do == Block || s.Do == Deliver || s.Do == Hear && len(s.Payloads) > 0
}

// Utterance is a message that a bot is to be told of.
type Utterance struct {
	// Text starts with a word that no other message has, unless it is to look the same.
	Text string `json:"text"`
	// Marker is the word in it by which a whole bot's answer is known, if it has one.
	Marker string `json:"marker,omitempty"`
	// FromBot has a bot that the adapter does not run write it, in place of the human.
	FromBot bool `json:"fromBot,omitempty"`
	// Mentions has it mention the step's account, and Replies answer an earlier message.
	Mentions bool `json:"mentions,omitempty"`
	Replies  bool `json:"replies,omitempty"`
	Tag      Tag  `json:"tag,omitempty"`
	// MentionsLast puts the mention behind the text. NearMentions adds words that hold the name
	// of the step's account, and do not mention it.
	MentionsLast bool `json:"mentionsLast,omitempty"`
	NearMentions bool `json:"nearMentions,omitempty"`
	// File, if set, makes the text its caption.
	File *fake.File `json:"file,omitempty"`
	// Forged, if set, has it pushed to the webhook by someone who is not the platform.
	Forged fake.Proof `json:"forged,omitempty"`
	// Think is how long the handler takes.
	Think time.Duration `json:"think,omitempty"`
	// AfterEchoes has the account's own messages announced again before it.
	AfterEchoes bool `json:"afterEchoes,omitempty"`
	// Once it is answered, Repeated has it announced again, and Reworded has the human edit it.
	Repeated bool `json:"repeated,omitempty"`
	Reworded bool `json:"reworded,omitempty"`
}

// Tag says what hidden data an utterance takes from the messages of an earlier step.
type Tag string

// The tags.
const (
	NoTag Tag = ""
	// SameTag has it said once for each of them, with the data that that one now has. From a
	// bot it is also a notice in the engine's registry.
	SameTag Tag = "same"
	// MangledTag keeps the first one's outer keys, and spoils what they hold.
	MangledTag Tag = "mangled"
)

// Live is how a message is written.
type Live struct {
	Mode lifecycle.LiveMode `json:"mode"`
	// Drafts holds the texts that are shown, one after another.
	Drafts []string `json:"drafts,omitempty"`
	// Then Pause is skipped, and Removed has the human delete the preview.
	Pause   time.Duration `json:"pause,omitempty"`
	Removed bool          `json:"removed,omitempty"`
	// LateReply keeps the route's reply target from the preview. Cancelled gives no final.
	LateReply bool `json:"lateReply,omitempty"`
	Cancelled bool `json:"cancelled,omitempty"`
}

// Route is where a message goes, and why.
type Route struct {
	Chat     fake.ChatKind `json:"chat"`
	InThread bool          `json:"inThread,omitempty"`
	Reply    Reply         `json:"reply,omitempty"`
	Silent   bool          `json:"silent,omitempty"`
	// Seat tells several such chats apart, for a whole bot.
	Seat int `json:"seat,omitempty"`
	// Relation is for a message that is no reply. It may be empty.
	Relation lifecycle.RelationKind `json:"relation,omitempty"`
}

// Reply is how a message answers one of the human's.
type Reply string

// The ways to reply.
const (
	NoReply        Reply = ""
	PlainReply     Reply = "plain"
	QuoteReply     Reply = "quote"
	ReplyToDeleted Reply = "to-deleted"
)

// Payload is a payload to send, with what a reader must see of it.
type Payload struct {
	Text   string           `json:"text,omitempty"`
	Format lifecycle.Format `json:"format,omitempty"`
	Files  []File           `json:"files,omitempty"`
	Card   *lifecycle.Card  `json:"card,omitempty"`
	// Notice marks the message as a gateway's failure notice.
	Notice bool `json:"notice,omitempty"`

	// Shows holds the runs of text that must be seen, in order, however the
	// markup between them is rendered.
	Shows []string `json:"shows,omitempty"`
	// Links must be shown, or be behind some text.
	Links []string `json:"links,omitempty"`
	// Unbroken holds runs that should not be split between two messages.
	Unbroken []string `json:"unbroken,omitempty"`
}

// File is an attachment. A Remote one is given by URL, and the others by path.
type File struct {
	fake.File
	Kind   lifecycle.AttachmentKind `json:"kind"`
	Remote bool                     `json:"remote,omitempty"`
}
