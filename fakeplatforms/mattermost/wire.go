package mattermost

import (
	"encoding/json"
	"maps"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

type props = map[string]json.RawMessage

// stored is what a post holds beside what a reader sees of it.
type stored struct {
	// requested says that a bot's request wrote it. Else its text, files and tag are all there is.
	requested bool
	message   string
	props     props
	fileIDs   []string
	// changedAt is the time of its last edit, or of its deletion.
	changedAt int64
}

func storedOf(m *fake.Message) stored {
	s, _ := m.Native.(stored)
	return s
}

func markChanged(m *fake.Message) {
	s := storedOf(m)
	s.changedAt = time.Now().UnixMilli()
	m.Native = s
}

// Chronicle implements [fake.Chronicler].
func (Dialect) Chronicle(_ *fake.Message, _ fake.Message, after *fake.Message) { markChanged(after) }

type post struct {
	ID        string   `json:"id"`
	CreateAt  int64    `json:"create_at"`
	UpdateAt  int64    `json:"update_at"`
	EditAt    int64    `json:"edit_at"`
	DeleteAt  int64    `json:"delete_at"`
	UserID    string   `json:"user_id"`
	ChannelID string   `json:"channel_id"`
	RootID    string   `json:"root_id"`
	Message   string   `json:"message"`
	Type      string   `json:"type"`
	Props     props    `json:"props"`
	FileIDs   []string `json:"file_ids,omitempty"`
	// PendingPostID is not stored, so only the answer to a new post has it.
	PendingPostID string `json:"pending_post_id"`
}

func updatedAt(m *fake.Message) int64 { return max(m.SentAt.UnixMilli(), storedOf(m).changedAt) }

func onWire(m *fake.Message) post {
	s := storedOf(m)
	p := post{
		ID: m.ID, CreateAt: m.SentAt.UnixMilli(), UpdateAt: updatedAt(m), UserID: m.Sender, ChannelID: m.Chat, RootID: m.Thread,
		Message: s.message, Props: props{}, FileIDs: s.fileIDs,
	}
	if maps.Copy(p.Props, s.props); !s.requested {
		_ = json.Unmarshal(m.Tag, &p.Props)
		p.Message = m.Text
		for _, id := range m.Mentions {
			p.Message = "@" + usernameOf(id) + " " + p.Message
		}
		for _, file := range m.Files {
			p.FileIDs = append(p.FileIDs, file.ID)
		}
	}
	if m.FromBot {
		p.Props["from_bot"] = json.RawMessage(`"true"`)
	}
	if m.Silent {
		p.Props["silent_notification"] = json.RawMessage(`true`)
	}
	if m.Edited {
		p.EditAt = p.UpdateAt
	}
	if m.Deleted {
		p.DeleteAt = p.UpdateAt
	}
	return p
}
