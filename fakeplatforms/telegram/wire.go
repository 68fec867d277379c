package telegram

import (
	"encoding/json"
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

type wireUser struct {
	ID        int64  `json:"id"`
	IsBot     bool   `json:"is_bot"`
	FirstName string `json:"first_name"`
	Username  string `json:"username"`
}

type wireChat struct {
	ID        int64  `json:"id"`
	Type      string `json:"type"`
	Title     string `json:"title,omitempty"`
	FirstName string `json:"first_name,omitempty"`
	IsForum   bool   `json:"is_forum,omitempty"`
}

type wireEntity struct {
	Type     string    `json:"type"`
	Offset   int       `json:"offset"`
	Length   int       `json:"length"`
	URL      string    `json:"url,omitempty"`
	Language string    `json:"language,omitempty"`
	EmojiID  string    `json:"custom_emoji_id,omitempty"`
	User     *wireUser `json:"user,omitempty"`
}

type wireMessage struct {
	ID       int64    `json:"message_id"`
	From     wireUser `json:"from"`
	Chat     wireChat `json:"chat"`
	Date     int64    `json:"date"`
	EditDate int64    `json:"edit_date,omitempty"`

	Text            string          `json:"text,omitempty"`
	Entities        []wireEntity    `json:"entities,omitempty"`
	Caption         string          `json:"caption,omitempty"`
	CaptionEntities []wireEntity    `json:"caption_entities,omitempty"`
	ReplyMarkup     json.RawMessage `json:"reply_markup,omitempty"`

	// The rarer fields are behind pointers, so a plain message is quick to encode.
	*wirePlace
	*wireBody
}

type wirePlace struct {
	ThreadID int64        `json:"message_thread_id,omitempty"`
	InTopic  bool         `json:"is_topic_message,omitempty"`
	ReplyTo  *wireMessage `json:"reply_to_message,omitempty"`
	Quote    object       `json:"quote,omitempty"`
}

// wireBody is what a message holds in place of text.
type wireBody struct {
	AlbumID      string     `json:"media_group_id,omitempty"`
	Photo        []wireFile `json:"photo,omitempty"`
	Document     *wireFile  `json:"document,omitempty"`
	Voice        *wireFile  `json:"voice,omitempty"`
	Audio        *wireFile  `json:"audio,omitempty"`
	Video        *wireFile  `json:"video,omitempty"`
	Animation    *wireFile  `json:"animation,omitempty"`
	Rich         object     `json:"rich_message,omitempty"`
	TopicCreated object     `json:"forum_topic_created,omitempty"`
}

type wireFile struct {
	ID       string `json:"file_id"`
	UniqueID string `json:"file_unique_id"`
	Size     int    `json:"file_size"`
	Name     string `json:"file_name,omitempty"`
	MimeType string `json:"mime_type,omitempty"`
	Path     string `json:"file_path,omitempty"`
	Width    int    `json:"width,omitempty"`
	Height   int    `json:"height,omitempty"`
	Duration int    `json:"duration,omitempty"`
}

// number is the value of an id, or 0 for none.
func number(id string) int64 {
	n, _ := strconv.ParseInt(id, 10, 64)
	return n
}

func userOnWire(id string, isBot bool) wireUser {
	if isBot {
		return wireUser{ID: number(id), IsBot: true, FirstName: "Conform", Username: "conform" + id + "_bot"}
	}
	return wireUser{ID: number(id), FirstName: "Alice", Username: "alice"}
}

func chatOnWire(chat *fake.Chat) wireChat {
	if chat.Kind == fake.Direct {
		return wireChat{ID: number(chat.ID), Type: "private", FirstName: "Alice"}
	}
	return wireChat{ID: number(chat.ID), Type: "supergroup", Title: "Team", IsForum: chat.Kind == fake.Forum}
}

// onWire gives a message with the one that it answers. In a topic, a message
// that answers none points at the topic's first.
func onWire(chat *fake.Chat, m *fake.Message) *wireMessage {
	wire := aloneOnWire(chat, m)
	if wire.wirePlace == nil {
		return wire
	}
	answered := chat.Visible(m.ReplyTo)
	if answered == nil {
		answered = chat.Visible(m.Thread)
	}
	if answered == nil {
		return wire
	}
	wire.ReplyTo = aloneOnWire(chat, answered)
	if chat.Kind == fake.Group {
		// Outside forums this names a chain of replies, and no topic.
		wire.ThreadID = wire.ReplyTo.ID
	}
	if m.Quote != "" {
		wire.Quote = object{"text": m.Quote, "position": quotePosition(answered.Text, m.Quote), "is_manual": true}
	}
	return wire
}

func aloneOnWire(chat *fake.Chat, m *fake.Message) *wireMessage {
	wire := &wireMessage{ID: number(m.ID), From: userOnWire(m.Sender, m.FromBot), Chat: chatOnWire(chat), Date: m.SentAt.Unix()}
	if m.Thread != "" || m.ReplyTo != "" {
		wire.wirePlace = &wirePlace{ThreadID: number(m.Thread), InTopic: m.Thread != ""}
	}
	if m.OpensThread {
		wire.wirePlace = &wirePlace{ThreadID: wire.ID, InTopic: true}
		wire.wireBody = &wireBody{TopicCreated: object{"name": m.Text, "icon_color": 0x6FB9F0}}
	} else {
		contentOf(m).putOn(wire)
	}
	return wire
}

// contentOf also speaks for a message that no request made.
func contentOf(m *fake.Message) *content {
	if c, sent := m.Native.(*content); sent {
		return c
	}
	var mentions string
	for _, id := range m.Mentions {
		mentions += "@" + userOnWire(id, number(id) > firstBotID).Username + " "
	}
	c := &content{formatted: formatted{text: mentions + m.Text}}
	if m.MentionsLast {
		c.text = strings.TrimSpace(m.Text + " " + mentions)
	}
	if len(m.Files) > 0 {
		if c.media = (&media{kind: "document", id: m.Files[0].ID, file: m.Files[0]}); c.media.file.IsImage() {
			c.media.kind = "photo"
		}
	}
	return c
}

func (c *content) putOn(wire *wireMessage) {
	wire.EditDate = c.editDate
	if c.keyboard != nil {
		wire.ReplyMarkup = c.keyboard.inline
	}
	switch {
	case c.media != nil:
		wire.wireBody = c.media.onWire()
		wire.Caption, wire.CaptionEntities = c.text, c.entities()
	case c.rich != nil:
		wire.wireBody = &wireBody{Rich: object{"blocks": []object{{"type": "paragraph", "text": c.text}}}}
	default:
		wire.Text, wire.Entities = c.text, c.entities()
	}
}
