package fakeplatforms

import (
	"encoding/json"
	"time"
)

// Ledger is a world's record: what it was asked, and what its chats hold.
type Ledger struct {
	Requests []Request
	// Handovers holds each offer of an event to a bot, and what came of it.
	Handovers []Handover
	// Messages holds every chat's messages, deleted ones too, oldest first.
	Messages []Message
}

// Moment places an event in a world. Seq orders events, and At is real time
// plus what the world has skipped.
type Moment struct {
	Seq int
	At  time.Time
}

// Request is one request that reached a world.
type Request struct {
	Moment
	// Account is the user id of the bot that sent it.
	Account  string
	Endpoint string
	Effect   Effect
	Chat     string
	// Key is its native idempotency key.
	Key string
	// Text and Forms are what it asked to post, whether or not that was applied.
	Text  string
	Forms Form
	// Fields is set after [Account.KeepFields], for any request but an upload.
	Fields []Field
	// Messages holds the serials of the messages that it posted or changed or,
	// for a Repeat, that the first use of its key did.
	Messages []int
	// Applied says that it changed the world.
	Applied bool
	// Repeat says that its key was known, so the first answer was given again.
	Repeat bool
	// Fault is the fault that it met, if any.
	Fault FaultKind
	// Refusal is the error that it was answered with, if any.
	Refusal *Refusal
	// Wait is what a rate limit asked for. Early marks a request that came before
	// an earlier wait had ended.
	Wait  time.Duration
	Early bool
	// Gap marks a call to an endpoint that the platform has and the fake lacks.
	Gap bool
	// Enclosed marks a call that came in the answer to a push, so that the bot was told nothing. See [Encloser].
	Enclosed bool
}

// Acknowledged reports whether the client was plainly told of a success or, of an enclosed
// call, would have been.
func (r Request) Acknowledged() bool {
	return (r.Fault == "" || r.Fault == Slow) && r.Refusal == nil
}

// Message is a message as a human in the chat sees it.
type Message struct {
	// Serial is unique in the world. ID is the platform's own.
	Serial int
	ID     string
	Chat   string
	// Sender is a user id.
	Sender  string
	FromBot bool
	// SentAt is real time, as it goes on the wire.
	SentAt time.Time

	// Text is what shows once markup has been parsed: a caption, and the text of
	// a card with its button labels, too. Links are the targets behind it.
	Text  string
	Links []string
	Files []File
	Forms Form

	// Thread is the id of the thread's first message, which has OpensThread set
	// if the world made it for that. ReplyTo is set only for a real reply.
	Thread      string
	OpensThread bool
	ReplyTo     string
	Quote       string
	Silent      bool
	// MassMention says that the message notifies a whole room or group.
	MassMention bool
	// Mentions holds the user ids that a message from [World.Say] mentions. The dialect
	// adds them to its text on the wire.
	Mentions []string
	// MentionsLast has them follow the text, where the profile has MentionOffsets.
	MentionsLast bool
	// Tag is the hidden data on the message that other bots can read, as a JSON object.
	Tag json.RawMessage
	// Label is for the caller of [World.Say] to know the message by, in a Handover.
	Label int
	// Streaming says that the message is a stream that has not been stopped.
	Streaming bool

	// IDWithheld says that the answer to the post did not give ID. Aliases are
	// other ids that the platform has for the message, such as a file's.
	IDWithheld bool
	Aliases    []string

	Edited, Deleted bool
	// Hidden marks an entry of the timeline that is no message of its own, such
	// as an edit event. The Ledger leaves it out.
	Hidden bool
	// Native is whatever the dialect needs to put the message on the wire again.
	Native any
}

// File is an attachment or an upload.
type File struct {
	Name     string `json:"name"`
	MimeType string `json:"mimeType"`
	Data     []byte `json:"data"`
	Native   any    `json:"-"`
	// ID and URL are set for a file from [World.Say]. See [Attacher].
	ID, URL string `json:"-"`
}

// Form is a set of the ways in which a message is more than bare text.
type Form uint8

// The forms.
const (
	// FormMarkup is text with visible formatting: bold, code, a labelled link.
	FormMarkup Form = 1 << iota
	// FormCard is buttons or layout blocks.
	FormCard
	FormImage
	FormVoice
	FormFile
)

// Kind is the sort of a message. The values are the unit kinds of the adapter
// protocol.
type Kind string

// The kinds.
const (
	Text  Kind = "text"
	Media Kind = "media"
	Voice Kind = "voice"
	Card  Kind = "card"
)

// Kind follows from the message's forms.
func (m *Message) Kind() Kind {
	switch {
	case m.Forms&FormVoice != 0:
		return Voice
	case m.Forms&(FormImage|FormFile) != 0:
		return Media
	case m.Forms&FormCard != 0:
		return Card
	default:
		return Text
	}
}
