package tlon

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// memoOf is what a reply holds. A bot's is as the bot wrote it.
func memoOf(m *fake.Message) fake.Object {
	if memo, written := m.Native.(gjson.Result); written {
		return fake.Object{"content": json.RawMessage(memo.Get("content").Raw), "author": memo.Get("author").Value(), "sent": memo.Get("sent").Int()}
	}
	var inlines []any
	for _, ship := range m.Mentions {
		inlines = append(inlines, fake.Object{"ship": ship}, " ")
	}
	for i, line := range strings.Split(m.Text, "\n") {
		if i > 0 {
			inlines = append(inlines, fake.Object{"break": nil})
		}
		inlines = append(inlines, line)
	}
	return fake.Object{"content": []any{fake.Object{"inline": inlines}}, "author": m.Sender, "sent": m.SentAt.UnixMilli()}
}

func essayOf(m *fake.Message) fake.Object {
	essay := memoOf(m)
	maps.Copy(essay, fake.Object{"kind": "/chat", "meta": nil, "blob": nil})
	return essay
}

// timeOf is when the ship got the message, by which it orders a chat.
func timeOf(m *fake.Message) string { return dateOf(m.SentAt, m.Serial) }

// entryOf is a post, a direct message or a reply, as a chat holds it.
func entryOf(m *fake.Message) fake.Object {
	seal, revision := fake.Object{"id": m.ID, "reacts": fake.Object{}}, "0"
	if m.Edited {
		revision = "1"
	}
	if m.Thread != "" {
		seal["parent-id"] = m.Thread
		return fake.Object{"seal": seal, "revision": revision, "memo": memoOf(m)}
	}
	seal["seq"] = m.Serial
	return fake.Object{"seal": seal, "revision": revision, "essay": essayOf(m), "type": "post"}
}

func updateOf(event *fake.Event) fake.Object {
	if event.Chat.Kind == fake.Direct {
		return directUpdate(&event.Message)
	}
	m := &event.Message
	id, change := m.ID, fake.Object{"set": nil}
	if !m.Deleted {
		change["set"] = entryOf(m)
	}
	if m.Thread != "" {
		id, change = m.Thread, fake.Object{"reply": fake.Object{"id": m.ID, "r-reply": change}}
	}
	return fake.Object{"nest": m.Chat, "response": fake.Object{"post": fake.Object{"id": id, "r-post": change}}}
}

func directUpdate(m *fake.Message) fake.Object {
	id, change := m.ID, fake.Object{"add": fake.Object{"essay": essayOf(m), "seq": m.Serial, "time": timeOf(m)}}
	if m.Deleted {
		change = fake.Object{"del": nil}
	} else if m.Thread != "" {
		change = fake.Object{"add": fake.Object{"memo": memoOf(m), "time": timeOf(m)}}
	}
	if m.Thread != "" {
		id, change = m.Thread, fake.Object{"reply": fake.Object{"id": m.ID, "meta": nil, "delta": change}}
	}
	return fake.Object{"whom": m.Chat, "id": id, "response": change}
}
