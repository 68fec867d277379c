package slack

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

const cursorPrefix = "next_ts:"

// threads holds the replies that are left in each thread, oldest first.
type threads map[string][]*fake.Message

func threadsIn(chat *fake.Chat) threads {
	found := threads{}
	for _, m := range chat.Timeline() {
		if m.Thread != "" && m.Thread != m.ID && !m.Deleted {
			found[m.Thread] = append(found[m.Thread], m)
		}
	}
	return found
}

// shows is false for a deleted message, unless its replies keep its place.
func (t threads) shows(m *fake.Message) bool { return !m.Deleted || len(t[m.ID]) > 0 }

func history(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	bounds, refusal := readBounds(call.Params())
	if refusal != nil {
		return nil, refusal
	}
	all := threadsIn(chat)
	var found []*fake.Message
	for _, m := range slices.Backward(chat.Timeline()) {
		c, _ := m.Native.(*content)
		inChannel := m.Thread == "" || m.Thread == m.ID || c != nil && c.broadcast
		if inChannel && all.shows(m) && bounds.hold(m) {
			found = append(found, m)
		}
	}
	return all.page(call.Params(), found, func(ts, cursor string) bool { return ts <= cursor })
}

func replies(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	bounds, refusal := readBounds(call.Params())
	if refusal != nil {
		return nil, refusal
	}
	all, parent := threadsIn(chat), chat.Message(call.Params().Get("ts"))
	if parent == nil || !all.shows(parent) {
		return nil, threadNotFound
	}
	// The parent comes whatever the bounds.
	found := []*fake.Message{parent}
	for _, m := range all[threadOf(chat, parent.ID)] {
		if m != parent && m.ID > parent.ID && bounds.hold(m) {
			found = append(found, m)
		}
	}
	return all.page(call.Params(), found, func(ts, cursor string) bool { return ts >= cursor })
}

// page answers with the messages from the first that has reached the request's cursor.
func (t threads) page(params *fake.Params, found []*fake.Message, reached func(ts, cursor string) bool) (any, *fake.Refusal) {
	if cursor := params.Get("cursor"); cursor != "" {
		decoded, err := base64.StdEncoding.DecodeString(cursor)
		from, isOurs := strings.CutPrefix(string(decoded), cursorPrefix)
		if err != nil || !isOurs {
			return nil, invalid("invalid_cursor")
		}
		found = slices.DeleteFunc(found, func(m *fake.Message) bool { return !reached(m.ID, from) })
	}
	limit, _ := strconv.Atoi(params.Get("limit"))
	if limit <= 0 || limit > pageLimit {
		limit = pageLimit
	}
	answer := object{"has_more": len(found) > limit}
	if len(found) > limit {
		answer["response_metadata"] = object{"next_cursor": base64.StdEncoding.EncodeToString([]byte(cursorPrefix + found[limit].ID))}
		found = found[:limit]
	}
	messages := make([]*wireMessage, len(found))
	for i, m := range found {
		wire := onWire(m, isTrue(params.Get("include_all_metadata")))
		if thread := t[m.ID]; len(thread) > 0 {
			wire.ThreadTS, wire.ReplyCount, wire.LatestReply = m.ID, len(thread), thread[len(thread)-1].ID
		}
		messages[i] = wire
	}
	answer["messages"] = messages
	return answer, nil
}

// bounds is a span of time in microseconds.
type bounds struct {
	oldest, latest int64
	inclusive      bool
}

func readBounds(params *fake.Params) (bounds, *fake.Refusal) {
	b := bounds{inclusive: isTrue(params.Get("inclusive"))}
	var ok bool
	if oldest := params.Get("oldest"); oldest != "" {
		if b.oldest, ok = parseTS(oldest); !ok {
			return b, invalid("invalid_ts_oldest")
		}
	}
	if latest := params.Get("latest"); latest != "" && latest != "now" {
		if b.latest, ok = parseTS(latest); !ok {
			return b, invalid("invalid_ts_latest")
		}
	}
	if b.latest == 0 {
		b.latest = math.MaxInt64
	}
	return b, nil
}

func (b bounds) hold(m *fake.Message) bool {
	at, _ := parseTS(m.ID)
	return b.oldest < at && at < b.latest || b.inclusive && (at == b.oldest || at == b.latest)
}
