package lifecycle

import (
	"encoding/json"
	"time"
)

// Millis is a time in milliseconds since the Unix epoch, as the adapter
// protocol and the stores carry it. Zero means not set.
type Millis int64

// MillisOf rounds t down to a Millis.
func MillisOf(t time.Time) Millis { return Millis(t.UnixMilli()) }

// Time converts m back to a time.
func (m Millis) Time() time.Time { return time.UnixMilli(int64(m)) }

// Message is something to say in one chat. A reply is only a Relation on it.
type Message struct {
	ID        string          `json:"id"`
	Channel   string          `json:"channel,omitempty"`
	AccountID string          `json:"accountId,omitempty"`
	Direction Direction       `json:"direction,omitempty"`
	Target    Target          `json:"target"`
	Sender    *Sender         `json:"sender,omitempty"`
	Payloads  []Payload       `json:"payloads,omitempty"`
	Relation  *Relation       `json:"relation,omitempty"`
	Origin    *Origin         `json:"origin,omitempty"`
	Silent    bool            `json:"silent,omitempty"`
	Timestamp Millis          `json:"timestamp,omitempty"`
	Raw       json.RawMessage `json:"raw,omitempty"`
}

// ThreadID is the thread or topic that the message belongs in, if any.
func (m Message) ThreadID() string {
	if m.Target.ThreadID == "" && m.Relation != nil {
		return m.Relation.ThreadID
	}
	return m.Target.ThreadID
}

// ReplyToID is the platform message that this one answers, if any.
func (m Message) ReplyToID() string {
	if m.Relation == nil {
		return ""
	}
	return m.Relation.ReplyToID
}

// Envelope is the message without its payloads, as it travels beside a unit.
func (m Message) Envelope() Message {
	m.Payloads = nil
	return m
}

// Direction says whether a message comes from the platform or goes to it.
type Direction string

// The directions.
const (
	Inbound  Direction = "inbound"
	Outbound Direction = "outbound"
)

// Sender is who wrote a message.
type Sender struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitempty"`
	IsBot  bool   `json:"isBot,omitempty"`
	IsSelf bool   `json:"isSelf,omitempty"`
}

// Target is where a message goes. ID is always the platform's id for the chat,
// also when Kind is TargetThread.
type Target struct {
	Kind            TargetKind `json:"kind"`
	ID              string     `json:"id"`
	Label           string     `json:"label,omitempty"`
	SpaceID         string     `json:"spaceId,omitempty"`
	ParentID        string     `json:"parentId,omitempty"`
	ThreadID        string     `json:"threadId,omitempty"`
	NativeChannelID string     `json:"nativeChannelId,omitempty"`
}

// TargetKind is the sort of chat that a Target names.
type TargetKind string

// The kinds of target.
const (
	TargetDirect  TargetKind = "direct"
	TargetGroup   TargetKind = "group"
	TargetChannel TargetKind = "channel"
	TargetThread  TargetKind = "thread"
)

// Payload is one piece of a message's content.
type Payload struct {
	Text        string       `json:"text,omitempty"`
	Format      Format       `json:"format,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Card        *Card        `json:"card,omitempty"`
}

// Kind is the kind of unit that the payload makes when it is sent whole.
func (p Payload) Kind() UnitKind {
	switch {
	case p.Card != nil:
		return UnitCard
	case len(p.Attachments) == 0:
		return UnitText
	case p.Attachments[0].Kind == AttachmentVoice:
		return UnitVoice
	default:
		return UnitMedia
	}
}

// Format says how to read a payload's text. Empty means plain.
type Format string

// The formats. Markdown is CommonMark with ~~strikethrough~~.
const (
	Plain    Format = "plain"
	Markdown Format = "markdown"
)

// Attachment is a file, given by either a local Path or a URL.
type Attachment struct {
	Kind     AttachmentKind `json:"kind"`
	Name     string         `json:"name,omitempty"`
	MimeType string         `json:"mimeType,omitempty"`
	URL      string         `json:"url,omitempty"`
	Path     string         `json:"path,omitempty"`
}

// AttachmentKind is how an attachment should be shown.
type AttachmentKind string

// The kinds of attachment.
const (
	AttachmentImage AttachmentKind = "image"
	AttachmentFile  AttachmentKind = "file"
	AttachmentVoice AttachmentKind = "voice"
)

// Card is a titled block of plain text with buttons.
type Card struct {
	Title   string   `json:"title,omitempty"`
	Text    string   `json:"text,omitempty"`
	Buttons []Button `json:"buttons,omitempty"`
}

// Button opens URL, or else sends Value back to the bot.
type Button struct {
	Label string `json:"label"`
	URL   string `json:"url,omitempty"`
	Value string `json:"value,omitempty"`
}

// Relation says why a message is sent. Kind decides which fields apply.
type Relation struct {
	Kind RelationKind `json:"kind"`

	InboundMessageID string `json:"inboundMessageId,omitempty"`
	ReplyToID        string `json:"replyToId,omitempty"`
	ThreadID         string `json:"threadId,omitempty"`
	Quote            string `json:"quote,omitempty"`

	SessionKey        string `json:"sessionKey,omitempty"`
	PreviousMessageID string `json:"previousMessageId,omitempty"`

	Reason string `json:"reason,omitempty"`
}

// RelationKind is one of four reasons to send. All take the same path.
type RelationKind string

// The kinds of relation.
const (
	RelationReply     RelationKind = "reply"
	RelationFollowup  RelationKind = "followup"
	RelationBroadcast RelationKind = "broadcast"
	RelationSystem    RelationKind = "system"
)
