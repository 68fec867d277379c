package fakeplatforms

import "time"

// Profile is a platform's limits and abilities. Rules read it so that they
// never ask an adapter for what the platform cannot give.
type Profile struct {
	// Name is the platform's id, such as "telegram". Title is for prose.
	Name, Title string
	// Hosts are the real service's host names, in lower case. A [Proxy] serves the whole
	// fake under each.
	Hosts []string
	// Seam is set where the fake stands short of the real wire. Every certificate repeats it.
	Seam string

	// Wire is how a post travels, which decides the faults that it can meet.
	Wire Wire
	// NoDirect says that a bot is only ever in rooms, and NoRooms that it is in none.
	NoDirect, NoRooms bool
	// NoIDs says that the answer to a post never names the message.
	NoIDs bool

	// TextLimit is a length of plain ASCII text that one message always holds,
	// and TextOverflow one that it never holds, or 0 if none is known.
	TextLimit, TextOverflow int
	// OneLine says that no message can hold a line break.
	OneLine bool
	// CaptionLimit is the most text that fits beside a file.
	CaptionLimit int

	Threads bool
	Replies Replies
	Quotes  bool
	// NoDirectThreads says that ThreadReplies are only for rooms.
	NoDirectThreads bool
	// ThreadIDs is set where a thread does not go by the id of its first message.
	ThreadIDs *ThreadIDs `json:"-"`

	// Kinds says what can be done with each kind of message.
	Kinds map[Kind]Abilities
	// DeleteWindow, if set, is how long after its post a message can be deleted.
	DeleteWindow time.Duration
	// ImagesOnly says that a bot can send no other file by itself.
	ImagesOnly bool

	// IdempotencyKeys says that a write repeated under one key is applied once.
	IdempotencyKeys bool
	// RateLimitPerAccount says that a rate limit surely binds every chat of the
	// account, and not only the one that met it.
	RateLimitPerAccount bool
	// WaitUnstated says that a rate limit does not tell how long it lasts.
	WaitUnstated bool

	Inbound Inbound
	Streams Streams

	// RoleOf says what a [Field] of a request means.
	RoleOf func(name, value string) FieldRole `json:"-"`

	// Unauthorized answers an unknown token. RateLimited and ServerError are the
	// answers of the faults of those names, and nil where the platform has none.
	Unauthorized, RateLimited, ServerError *Refusal
	// Refusals are the errors that any valid post may meet, or any post of one
	// Form. NativeError faults name them.
	Refusals []*Refusal
}

// Wire is the way that a post takes to a platform.
type Wire int

// The wires.
const (
	Requests Wire = iota
	// AnsweredLines are lines or frames on a lasting connection, each of which gets an answer.
	AnsweredLines
	// UnansweredLines may get none, so a client need not wait until they are read.
	UnansweredLines
)

// CanMeet reports whether a post on the platform could really meet a fault of that kind.
func (p *Profile) CanMeet(kind FaultKind) bool {
	switch kind {
	case Throttle:
		return p.RateLimited != nil
	case ServerErrorBefore, ServerErrorAfter:
		return p.ServerError != nil
	case ProxyBefore, ProxyAfter, ProxyTimeout, Portal, CutBody:
		return p.Wire == Requests
	default:
		return true
	}
}

// ChatFor is the kind of chat that stands in for one which the platform may lack.
func (p *Profile) ChatFor(kind ChatKind) ChatKind {
	switch {
	case p.NoRooms:
		return Direct
	case p.NoDirect && kind == Direct:
		return Group
	default:
		return kind
	}
}

// Inbound is how a platform gets events to a bot.
type Inbound struct {
	// Acknowledged says that the platform offers an event until the bot acknowledges it,
	// and never after. Elsewhere the bot keeps its own position.
	Acknowledged bool
	// Redelivers says that a bot is sure to get, after a crash, what it has missed.
	Redelivers bool
	// Deadline is how long a push waits for its acknowledgement, and Retries the wait
	// after each miss. The last is repeated, unless the platform GivesUp.
	Deadline time.Duration
	Retries  []time.Duration
	GivesUp  bool
	// InOrder says that a chat's next event is not pushed before the last is acknowledged.
	InOrder bool
	// PollConsumes says that an event is acknowledged by the very poll that is given it.
	PollConsumes bool

	// Repeats says that a message may be announced again, as a new event.
	Repeats bool
	// BotsUnheard says that a bot is never told of a bot's message, its own or another's.
	BotsUnheard bool
	// BotsOptIn says that it is told of another bot's only after [Account.HearBots].
	BotsOptIn bool
	// MentionsOnly says that in a room a bot is told only of messages that mention it, and
	// NoMentions that no message can.
	MentionsOnly, NoMentions bool
	// NoDirectMentions says that only a message in a room can show a mention.
	NoDirectMentions bool
	// MentionsUnverified says that the platform does not document how a mention shows, so a
	// missed one only warns.
	MentionsUnverified bool
	// BareMentions says that by custom the bot's name mentions it wherever it stands as a word.
	BareMentions bool
	// MentionOffsets says that a mention is known only by its place in the text, in UTF-16 units.
	MentionOffsets bool
	// Captions says that the fake can announce a file or an image with a caption. See [Attacher].
	Captions bool
	// DatedProof says that the proof of a push holds its time, so that a replay can be told.
	// DateRequired says that the platform tells a bot to check that.
	DatedProof, DateRequired bool
	// NoIDs says that a message may come with no id, so that the bot has to make one up.
	NoIDs bool
	// Reflects says that a bot has an [Own] chat, in which its posts come back as the human's.
	Reflects bool
	// NoEdits says that a bot is never told that a message was edited.
	NoEdits bool
	// BotsUnmarked says that no message shows whether a bot wrote it.
	BotsUnmarked bool
	// OneReader says that only one bot can read what the human writes. See [Sealer].
	OneReader bool
	// ThreadsAreChats says that a thread has an id that can stand for its chat's.
	ThreadsAreChats bool
}

// offersOnce reports whether an event that finds the bot down is gone for good.
func (i Inbound) offersOnce() bool { return i.GivesUp && len(i.Retries) == 0 }

// Streams is a platform's own way to show a message as it is written.
type Streams struct {
	// Lifetime is how long a stream stays open. Zero means that there are none.
	Lifetime time.Duration
	// ThreadsOnly says that a stream must be in a thread.
	ThreadsOnly bool
	// DirectRepliesOnly says that a stream must answer a message in a direct chat.
	DirectRepliesOnly bool
}

// Replies is how a platform answers one particular message.
type Replies int

// The ways to reply.
const (
	NoReplies Replies = iota
	// NativeReplies point at the message that they answer.
	NativeReplies
	// ThreadReplies can only join the thread of that message.
	ThreadReplies
)

// Abilities is what a platform offers for one kind of message. A kind that the
// platform lacks is absent from the profile.
type Abilities struct {
	// Silent messages can be sent without a notification.
	Silent bool
	// Editable messages can have their text replaced, and Deletable ones be
	// removed, with what the answer to their post held.
	Editable, Deletable bool
	// Findable messages can carry a hidden key and be looked up by it.
	Findable bool
	// Taggable messages can carry a hidden tag that other bots can read.
	Taggable bool
}

// Refusal is one of a platform's error answers.
type Refusal struct {
	// Name is short, lower-case and hyphenated, since it appears in case ids.
	Name  string
	Class Class
	// Status, Code and Text are for the dialect to put on the wire.
	Status     int
	Code, Text string
	// Form, when set, limits the refusal to posts of that form.
	Form Form
	// Ambiguous refusals may come after the request has been applied.
	Ambiguous bool
}

// Class is what a refusal means for the sender. The values are the failure
// kinds of the adapter protocol.
type Class string

// The classes.
const (
	Transient      Class = "transient"
	RateLimit      Class = "rate_limit"
	Auth           Class = "auth"
	Permission     Class = "permission"
	NotFound       Class = "not_found"
	InvalidPayload Class = "invalid_payload"
	Conflict       Class = "conflict"
)

// Refusal finds one of the profile's Refusals by name, or returns nil.
func (p *Profile) Refusal(name string) *Refusal {
	for _, refusal := range p.Refusals {
		if refusal.Name == name {
			return refusal
		}
	}
	return nil
}
