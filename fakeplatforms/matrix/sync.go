package matrix

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Announce implements [fake.Announcer]. Everyone is told of each new entry of a timeline,
// and of nothing else. An edit or a redaction goes on record as a change to its target.
func (Dialect) Announce(e fake.Event) []fake.Event {
	if e.Kind != fake.Posted {
		return nil
	}
	sent := eventOf(&e.Message)
	if target := e.Chat.Message(sent.redacts); target != nil {
		e.Kind, e.Message.Serial = fake.Deleted, target.Serial
	} else if target := e.Chat.Message(sent.relation.parent); target != nil && sent.replaces {
		e.Kind, e.Message.Serial = fake.Edited, target.Serial
	}
	return []fake.Event{e}
}

// entryOf is an event's entry as it stands now, so a redaction reaches back into old syncs.
// The room may have forgotten it.
func entryOf(e *fake.Event) *fake.Message { return cmp.Or(e.Chat.Message(e.Message.ID), &e.Message) }

// timeline is what one sync shows of a room. Start is where to page back from.
type timeline struct {
	entries []*fake.Message
	start   position
	limited bool
}

func sync(r request) fake.Response {
	query := r.HTTP.URL.Query()
	wanted, refusal := readSyncFilter(query.Get("filter"))
	if refusal != nil {
		return r.Refuse(refusal)
	}
	timeout, err := strconv.ParseUint(cmp.Or(query.Get("timeout"), "0"), 10, 32)
	if err != nil {
		return r.Refuse(badParameter("Query parameter timeout must be a positive integer."))
	}
	if query.Get("since") == "" {
		return initialSync(r, wanted)
	}
	since, valid := parseToken(query.Get("since"))
	if !valid {
		return r.Refuse(invalid("Invalid stream token"))
	}
	fullState := query.Get("full_state") == "true"
	if fullState {
		timeout = 0
	}
	events, _ := r.Poll(fake.Poll{After: since.event, Wait: time.Duration(timeout) * time.Millisecond, Keep: wanted.allowsEvent})
	next := since
	if len(events) > 0 {
		next = latestToken(r)
	}

	joined, accountData, byRoom := object{}, []object{}, map[*fake.Chat][]*fake.Event{}
	for _, e := range events {
		byRoom[e.Chat] = append(byRoom[e.Chat], e)
	}
	for _, room := range r.Chats() {
		news := newsOf(byRoom[room], wanted.Timeline.Limit, next.position)
		if !wanted.allowsRoom(room) || len(news.entries) == 0 && !news.limited && !fullState {
			continue
		}
		// A room with nothing before the token may have been made since.
		unknown := fullState || len(room.Timeline()) == 0 || after(room.Timeline()[0]) > since.position
		joined[room.ID] = joinedRoom(r, room, news, unknown)
		if unknown && room.Kind == fake.Direct {
			accountData = directEvents(r)
		}
	}
	return syncAnswer(next, joined, accountData)
}

func initialSync(r request, wanted syncFilter) fake.Response {
	r.Subscribe()
	next, joined := latestToken(r), object{}
	for _, room := range r.Chats() {
		if wanted.allowsRoom(room) {
			var recent timeline
			back := walk{backward: true, from: next.position, limit: wanted.Timeline.Limit}
			recent.entries, recent.start, recent.limited = back.take(room, wanted.Timeline.allows)
			slices.Reverse(recent.entries)
			joined[room.ID] = joinedRoom(r, room, recent, true)
		}
	}
	return syncAnswer(next, joined, append(directEvents(r), object{"type": "m.push_rules", "content": ruleSets}))
}

func latestToken(r request) syncToken {
	token := syncToken{event: r.Account.LastEvent()}
	for _, room := range r.Chats() {
		if entries := room.Timeline(); len(entries) > 0 {
			token.position = max(token.position, after(entries[len(entries)-1]))
		}
	}
	return token
}

// newsOf keeps the last limit of a room's new entries. A repeat is no new entry, and has no
// say in where the gap ends.
func newsOf(events []*fake.Event, limit int, end position) timeline {
	news := timeline{start: end}
	for _, e := range slices.Backward(events) {
		switch {
		case e.Again:
			news.entries = append(news.entries, entryOf(e))
		case limit == 0:
			news.limited = true
		default:
			news.entries, news.start = append(news.entries, entryOf(e)), before(entryOf(e))
			limit--
		}
	}
	slices.Reverse(news.entries)
	return news
}

func joinedRoom(r request, room *fake.Chat, shown timeline, withState bool) object {
	wire, state := reader{user: r.Account.UserID}, []object{}
	// A client that has every event needs no sum of their relations.
	if withState || shown.limited || slices.ContainsFunc(shown.entries, func(m *fake.Message) bool { return m.Deleted }) {
		wire = r.reader(room)
	}
	summary := object{}
	if withState {
		state, summary = roomState(r, room), object{"m.joined_member_count": len(members(r, room)), "m.invited_member_count": 0}
	}
	events := wire.events(shown.entries)
	for _, e := range slices.Concat(events, state) {
		delete(e, "room_id")
	}
	return object{
		"timeline": object{"events": events, "limited": shown.limited, "prev_batch": shown.start.token()},
		"state":    object{"events": state}, "summary": summary,
		"ephemeral": object{"events": []object{}}, "account_data": object{"events": []object{}},
		"unread_notifications": object{"notification_count": 0, "highlight_count": 0},
	}
}

func directEvents(r request) []object {
	if content := directContent(r); content != nil {
		return []object{{"type": "m.direct", "content": content}}
	}
	return nil
}

// syncAnswer leaves out the sections that are empty, as Synapse does.
func syncAnswer(next syncToken, joined object, accountData []object) fake.Response {
	answer := object{
		"next_batch":                 next.String(),
		"device_one_time_keys_count": object{"signed_curve25519": 0}, "device_unused_fallback_key_types": []string{},
	}
	if len(joined) > 0 {
		answer["rooms"] = object{"join": joined}
	}
	if len(accountData) > 0 {
		answer["account_data"] = object{"events": accountData}
	}
	return ok(answer)
}
