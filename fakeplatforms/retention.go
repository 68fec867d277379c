package fakeplatforms

import (
	"slices"
	"strings"
)

// Retained is how many of its latest requests, handovers, uploads and idempotency keys a world
// keeps, and a chat of its messages and a bot of its events. Large ones are kept for less long,
// and so are those of a world with many busy chats or bots: see docs/limits.md.
const Retained = 10_000

const (
	// Polls, those that failed, and the offers of an event past its first few, are each kept apart and
	// for less long. So a client that polls in a tight loop pushes nothing else out of the ledger.
	retainedPolls = 1000
	firstOffers   = 10
	// retainedEvents is shared among a world's bots.
	retainedEvents = 10 * Retained
	// A world's messages may weigh maxChatsWeight together. Each weighs messageWeight beside its content.
	maxChatsWeight = 256 << 20
	messageWeight  = 4 << 10
)

// held is a message of a chat, with its weight.
type held struct {
	message *Message
	weight  int
}

// contentBytes is about what a message holds on to. Its Native may have all of the body that made it.
func contentBytes(m *Message, body []byte) int {
	size := len(m.Text)
	for _, file := range m.Files {
		size += len(file.Data)
	}
	return max(size, len(body))
}

// weigh notes the size of a message of the timeline, which is new or may have grown.
func (w *World) weigh(chat *Chat, message *Message, body []byte) {
	before := chat.byID[message.ID].weight
	weight := max(before, messageWeight+contentBytes(message, body))
	chat.byID[message.ID] = held{message, weight}
	chat.weight += weight - before
	w.chatsWeight += weight - before
}

// makeRoom takes from the chats that hold the most, so that a quiet one keeps its history. It
// runs before a change, when no handler is reading a timeline.
func (w *World) makeRoom() {
	for w.chatsWeight > maxChatsWeight {
		w.forgetOlderHalf(slices.MaxFunc(w.chats, func(a, b *Chat) int { return a.weight - b.weight }))
	}
}

// forgetOlderHalf leaves a thread's first message to be found by its id, since the thread may go on.
func (w *World) forgetOlderHalf(chat *Chat) {
	half := (len(chat.timeline) + 1) / 2
	for _, old := range chat.timeline[:half] {
		entry := chat.byID[old.ID]
		if entry.message != old {
			continue
		}
		delete(chat.byID, old.ID)
		chat.weight -= entry.weight
		w.chatsWeight -= entry.weight
		if old.OpensThread {
			w.openers.Put(chat.ID+"\x00"+old.ID, old, entry.weight, Retained)
		}
	}
	chat.timeline = slices.Clone(chat.timeline[half:])
}

func (w *World) recordRequest(r Request, body []byte) {
	if len(body) > messageWeight {
		// These may be cut from a copy of the body, and would keep all of it.
		r.Chat, r.Key, r.Text = strings.Clone(r.Chat), strings.Clone(r.Key), strings.Clone(r.Text)
	}
	weight := len(r.Endpoint) + len(r.Chat) + len(r.Key) + len(r.Text)
	if r.Fields != nil {
		weight += len(body)
	}
	switch {
	case r.Effect != Receive:
		w.requests.Add(r, weight, Retained, nil)
	case r.Acknowledged():
		w.polls.Add(r, weight, retainedPolls, nil)
	default:
		w.failedPolls.Add(r, weight, retainedPolls, nil)
	}
	if w.watcher != nil {
		w.watcher.Request(r)
	}
}

func (w *World) recordHandover(step Handover, event *Event) {
	if step.Stage == Offered && step.Via == ViaPoll && step.Fault == "" && event.Offers-event.offersAtCrash > firstOffers {
		w.reoffers.Add(step, 0, retainedPolls, nil)
	} else {
		w.handovers.Add(step, 0, Retained, nil)
	}
	if w.watcher != nil {
		w.watcher.Handover(step)
	}
}

// merged gives the entries of two lists that are each in order.
func merged[T interface{ sequence() int }](a, b []T) []T {
	all := slices.Grow([]T(nil), len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].sequence() < a[0].sequence() {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	return append(append(all, a...), b...)
}

func (m Moment) sequence() int { return m.Seq }
