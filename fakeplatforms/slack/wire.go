package slack

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

type wireMessage struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype,omitempty"`
	User    string `json:"user,omitempty"`
	BotID   string `json:"bot_id,omitempty"`
	AppID   string `json:"app_id,omitempty"`
	Team    string `json:"team"`
	TS      string `json:"ts"`
	Text    string `json:"text"`

	ThreadTS    string `json:"thread_ts,omitempty"`
	ReplyCount  int    `json:"reply_count,omitempty"`
	LatestReply string `json:"latest_reply,omitempty"`

	Blocks      json.RawMessage `json:"blocks,omitempty"`
	Attachments json.RawMessage `json:"attachments,omitempty"`
	Metadata    *metadata       `json:"metadata,omitempty"`
	Files       []object        `json:"files,omitempty"`
	Edited      object          `json:"edited,omitempty"`
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// onWire gives a message as it was posted. Without withPayload, its metadata has only a type.
func onWire(m *fake.Message, withPayload bool) *wireMessage {
	wire := &wireMessage{Type: "message", User: m.Sender, Team: teamID, TS: m.ID, ThreadTS: m.Thread}
	if m.Deleted {
		wire.Subtype, wire.User, wire.Text = "tombstone", "USLACKBOT", "This message was deleted."
		return wire
	}
	if m.FromBot {
		wire.BotID, wire.AppID = botID(m.Sender), appID(m.Sender)
	}
	contentOf(m).putOn(wire, withPayload)
	return wire
}

func (c *content) putOn(wire *wireMessage, withPayload bool) {
	wire.Text, wire.Blocks, wire.Attachments, wire.Metadata = c.text, c.blocks, c.attachments, c.metadata
	if c.metadata != nil && !withPayload {
		wire.Metadata = &metadata{Type: c.metadata.Type}
	}
	if c.broadcast {
		wire.Subtype = "thread_broadcast"
	}
	if !c.editedAt.IsZero() {
		wire.Edited = object{"user": cmp.Or(wire.BotID, wire.User), "ts": strconv.FormatInt(c.editedAt.Unix(), 10) + ".000000"}
	}
	for _, u := range c.uploads {
		wire.Files = append(wire.Files, u.onWire())
	}
}
