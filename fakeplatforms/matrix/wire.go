package matrix

import (
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// index is what later events say of earlier ones, by the id of the earlier.
type index struct {
	lastEdit  map[string]*fake.Message
	redaction map[string]*fake.Message
	thread    map[string][]*fake.Message
}

func indexRoom(room *fake.Chat) index {
	x := index{map[string]*fake.Message{}, map[string]*fake.Message{}, map[string][]*fake.Message{}}
	for _, entry := range room.Timeline() {
		switch sent := eventOf(entry); {
		case sent.redacts != "":
			x.redaction[sent.redacts] = entry
		case entry.Deleted:
		case sent.replaces:
			x.lastEdit[sent.relation.parent] = entry
		case sent.relation.kind == threadRelation:
			x.thread[sent.relation.parent] = append(x.thread[sent.relation.parent], entry)
		}
	}
	return x
}

// reader puts a room's events on the wire for one user.
type reader struct {
	index
	user string
}

func (r request) reader(room *fake.Chat) reader { return reader{indexRoom(room), r.Account.UserID} }

func (r reader) events(entries []*fake.Message) []object {
	events := make([]object, len(entries))
	for i, entry := range entries {
		events[i] = r.event(entry)
	}
	return events
}

func (r reader) event(entry *fake.Message) object {
	sent := eventOf(entry)
	unsigned := object{"age": time.Since(entry.SentAt).Milliseconds()}
	if sent.txnID != "" && entry.Sender == r.user {
		unsigned["transaction_id"] = sent.txnID
	}
	if entry.Deleted {
		redaction := r.redactionOf(entry)
		unsigned["redacted_by"], unsigned["redacted_because"] = redaction.ID, r.event(redaction)
	}
	if bundle := r.bundle(entry); len(bundle) > 0 {
		unsigned["m.relations"] = bundle
	}
	wire := object{
		"type": sent.kind, "event_id": entry.ID, "room_id": entry.Chat, "sender": entry.Sender,
		"origin_server_ts": entry.SentAt.UnixMilli(), "content": contentOf(entry), "unsigned": unsigned,
	}
	if sent.redacts != "" {
		wire["redacts"] = sent.redacts
	}
	return wire
}

// redactionOf makes one up for a message that the world seeded as deleted.
func (r reader) redactionOf(entry *fake.Message) *fake.Message {
	if redaction := r.redaction[entry.ID]; redaction != nil {
		return redaction
	}
	return &fake.Message{
		ID: "$" + opaque(entry.ID), Chat: entry.Chat, Sender: entry.Sender, SentAt: entry.SentAt,
		Native: event{kind: redactionType, redacts: entry.ID},
	}
}

// bundle sums up the events that relate to an entry.
func (r reader) bundle(entry *fake.Message) object {
	bundle := object{}
	if edit := r.lastEdit[entry.ID]; edit != nil && !entry.Deleted {
		bundle[editRelation] = r.event(edit)
	}
	if replies := r.thread[entry.ID]; len(replies) > 0 {
		own := func(m *fake.Message) bool { return m.Sender == r.user }
		bundle[threadRelation] = object{
			"count":                     len(replies),
			"latest_event":              r.event(replies[len(replies)-1]),
			"current_user_participated": own(entry) || slices.ContainsFunc(replies, own),
		}
	}
	return bundle
}
