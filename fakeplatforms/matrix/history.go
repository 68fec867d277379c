package matrix

import (
	"cmp"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	defaultPage          = 10
	defaultRelationsPage = 5
	recursionDepth       = 3
)

func oneEvent(r request) fake.Response {
	room := r.Chat(r.path["room"])
	if room == nil || room.Message(r.path["event"]) == nil {
		return r.Refuse(eventNotFound)
	}
	return ok(r.reader(room).event(room.Message(r.path["event"])))
}

func messages(r request, room *fake.Chat) fake.Response {
	query := r.HTTP.URL.Query()
	w, badWalk := readWalk(query, room, "f", defaultPage)
	wanted, badFilter := readEventFilter(query)
	if refusal := cmp.Or(badWalk, badFilter); refusal != nil {
		return r.Refuse(refusal)
	}
	entries, next, more := w.take(room, wanted.allows)
	answer := object{"chunk": r.reader(room).events(entries), "start": w.from.token()}
	// Synapse leaves the end out only of an empty page.
	if len(entries) > 0 || more {
		answer["end"] = next.token()
	}
	return ok(answer)
}

func eventContext(r request, room *fake.Chat) fake.Response {
	query := r.HTTP.URL.Query()
	limit, badLimit := readLimit(query, defaultPage)
	wanted, badFilter := readEventFilter(query)
	if refusal := cmp.Or(badLimit, badFilter); refusal != nil {
		return r.Refuse(refusal)
	}
	middle := room.Message(r.path["event"])
	if middle == nil {
		return r.Refuse(eventNotFound)
	}
	earlier, start, _ := walk{backward: true, from: before(middle), limit: limit / 2}.take(room, wanted.allows)
	later, end, _ := walk{from: after(middle), to: endOfTime, limit: limit - limit/2}.take(room, wanted.allows)
	wire := r.reader(room)
	return ok(object{
		"event": wire.event(middle), "events_before": wire.events(earlier), "events_after": wire.events(later),
		"start": start.token(), "end": end.token(), "state": roomState(r, room),
	})
}

func relations(r request, room *fake.Chat) fake.Response {
	query := r.HTTP.URL.Query()
	w, refusal := readWalk(query, room, "b", defaultRelationsPage)
	if refusal != nil {
		return r.Refuse(refusal)
	}
	parent := room.Message(r.path["event"])
	if parent == nil {
		return r.Refuse(notFound("Unknown parent event."))
	}
	answer, depth := object{}, 1
	if query.Get("recurse") == "true" || query.Get("org.matrix.msc3981.recurse") == "true" {
		answer["recursion_depth"], depth = recursionDepth, recursionDepth
	}
	entries, next, more := w.take(room, func(entry *fake.Message) bool {
		related, kind := relationOf(entry).kind, eventOf(entry).kind
		// An edit would give away the content of a redacted event.
		leaks := parent.Deleted && related == editRelation
		return !leaks && descends(room, entry, parent, depth) &&
			related == cmp.Or(r.path["relation"], related) && kind == cmp.Or(r.path["type"], kind)
	})
	answer["chunk"] = r.reader(room).events(entries)
	if more {
		answer["next_batch"] = next.token()
	}
	if query.Get("from") != "" {
		answer["prev_batch"] = w.from.token()
	}
	return ok(answer)
}

// descends reports whether at most depth relations lead from entry to ancestor.
func descends(room *fake.Chat, entry, ancestor *fake.Message, depth int) bool {
	for ; depth > 0 && entry != nil; depth-- {
		if entry = room.Message(relationOf(entry).parent); entry == ancestor {
			return true
		}
	}
	return false
}
