package matrix

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// The event types and relation types that the fake gives a meaning.
const (
	messageType   = "m.room.message"
	redactionType = "m.room.redaction"
	encryptedType = "m.room.encrypted"
	memberType    = "m.room.member"

	threadRelation     = "m.thread"
	editRelation       = "m.replace"
	annotationRelation = "m.annotation"
)

// event is an entry of the timeline as it was sent, and the Native of its
// Message. It never changes: edits and redactions are entries of their own.
type event struct {
	kind     string
	content  json.RawMessage
	txnID    string
	relation relation
	redacts  string
	// replaces marks an edit that readers accept.
	replaces bool
}

// relation is the part of m.relates_to that the server indexes. A plain reply has none.
type relation struct{ kind, parent, key string }

func relationIn(content fields) relation {
	relatesTo := fieldsOf(content["m.relates_to"])
	kind, parent := relatesTo["rel_type"], relatesTo["event_id"]
	if kind.Type != gjson.String || parent.Type != gjson.String {
		return relation{}
	}
	return relation{kind.Str, parent.Str, relatesTo["key"].Str}
}

// eventOf also speaks for the human's messages, which no client sent.
func eventOf(entry *fake.Message) event {
	if sent, isSent := entry.Native.(event); isSent {
		return sent
	}
	said := event{kind: messageType}
	if entry.Thread != "" {
		said.relation = relation{kind: threadRelation, parent: entry.Thread}
	}
	return said
}

// relationOf is empty for a redacted entry, whose relation goes with its content.
func relationOf(entry *fake.Message) relation {
	if entry.Deleted {
		return relation{}
	}
	return eventOf(entry).relation
}

// contentOf is an entry's content as the server gives it out.
func contentOf(entry *fake.Message) any {
	sent := eventOf(entry)
	switch {
	case sent.kind == redactionType:
		content := object{}
		if !entry.Deleted {
			_ = json.Unmarshal(sent.content, &content) // checked when it was sent
		}
		content["redacts"] = sent.redacts
		return content
	case entry.Deleted:
		return object{}
	case sent.content != nil:
		return sent.content
	default:
		return saidContent(entry)
	}
}
