package discord

import (
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// replyType is the type of a message that answers another.
const replyType = 19

type wireUser struct {
	ID            string  `json:"id"`
	Username      string  `json:"username"`
	Discriminator string  `json:"discriminator"`
	GlobalName    *string `json:"global_name"`
	Avatar        *string `json:"avatar"`
	Bot           bool    `json:"bot,omitempty"`
}

type wireMessage struct {
	ID              string            `json:"id"`
	Type            int               `json:"type"`
	ChannelID       string            `json:"channel_id"`
	Author          wireUser          `json:"author"`
	Content         string            `json:"content"`
	Timestamp       string            `json:"timestamp"`
	EditedTimestamp *string           `json:"edited_timestamp"`
	Flags           int64             `json:"flags"`
	TTS             bool              `json:"tts"`
	Pinned          bool              `json:"pinned"`
	MentionEveryone bool              `json:"mention_everyone"`
	Mentions        []wireUser        `json:"mentions"`
	MentionRoles    []string          `json:"mention_roles"`
	Attachments     []attachment      `json:"attachments"`
	Embeds          []json.RawMessage `json:"embeds"`
	Components      []json.RawMessage `json:"components"`
	Nonce           json.RawMessage   `json:"nonce,omitempty"`
	Reference       object            `json:"message_reference,omitempty"`
	// Referenced points at nil when the message that is answered is gone.
	Referenced **wireMessage `json:"referenced_message,omitempty"`

	// Only the gateway gives these.
	GuildID     string `json:"guild_id,omitempty"`
	ChannelType *int   `json:"channel_type,omitempty"`
	Member      object `json:"member,omitempty"`
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000-07:00") }

// userOnWire takes everyone but the humans of the bot's world for a bot.
func userOnWire(bot *fake.Account, id string) wireUser {
	if bot.IsHuman(id) {
		return wireUser{ID: id, Username: bot.Username(id), Discriminator: "0"}
	}
	return wireUser{ID: id, Username: botName(id), Discriminator: "0001", Bot: true}
}

func botName(id string) string { return "bot" + id }

func membership() object {
	return object{"roles": []string{}, "joined_at": timestamp(time.UnixMilli(epoch)), "deaf": false, "mute": false, "flags": 0}
}

// echo gives a field of a request back, which in a form is no JSON yet.
func echo(value gjson.Result) json.RawMessage {
	if value.Type != gjson.String {
		return json.RawMessage(value.Raw)
	}
	return fake.JSON(0, value.Str).Body
}

func echoAll(values []gjson.Result) []json.RawMessage {
	all := make([]json.RawMessage, len(values))
	for i, value := range values {
		all[i] = echo(value)
	}
	return all
}

// newOnWire is a message as it is given when it is made. Only then does it show its nonce.
func newOnWire(bot *fake.Account, chat *fake.Chat, m *fake.Message) *wireMessage {
	wire := onWire(bot, chat, m)
	wire.Nonce = contentOf(m).nonce
	return wire
}

func onWire(bot *fake.Account, chat *fake.Chat, m *fake.Message) *wireMessage {
	wire := aloneOnWire(bot, chat, m)
	if m.ReplyTo != "" {
		wire.Referenced = new(*wireMessage)
		if answered := chat.Visible(m.ReplyTo); answered != nil {
			*wire.Referenced = aloneOnWire(bot, chat, answered)
		}
	}
	return wire
}

// aloneOnWire leaves out the message that m answers.
func aloneOnWire(bot *fake.Account, chat *fake.Chat, m *fake.Message) *wireMessage {
	c, in := contentOf(m), channel{chat, m.Thread}
	wire := &wireMessage{
		ID: m.ID, ChannelID: in.id(), Author: userOnWire(bot, m.Sender), Content: c.text, Timestamp: timestamp(m.SentAt), Flags: c.flags,
		MentionEveryone: c.pings.everyone, Mentions: []wireUser{}, MentionRoles: append([]string{}, c.pings.roles...),
		Attachments: append([]attachment{}, c.attachments...), Embeds: echoAll(c.embeds), Components: echoAll(c.components),
	}
	for _, id := range c.pings.users {
		wire.Mentions = append(wire.Mentions, userOnWire(bot, id))
	}
	if m.Edited {
		wire.EditedTimestamp = new(timestamp(c.editedAt))
	}
	if m.ReplyTo != "" {
		wire.Type, wire.Reference = replyType, object{"type": 0, "message_id": m.ReplyTo, "channel_id": in.id()}
		if in.inGuild() {
			wire.Reference["guild_id"] = guildID
		}
	}
	return wire
}
