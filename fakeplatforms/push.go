package fakeplatforms

import (
	"slices"
	"time"
)

const (
	// maxPosting is how many pushes a webhook may leave unanswered. Later events wait for those.
	maxPosting = 1024
	// Past the front of a backlog, events are looked at only once in sweepEvery. So a request
	// takes no longer while a bot is not answering.
	backlogFront = 1024
	sweepEvery   = 20 * time.Millisecond
)

// pump pushes the events that are due to sockets and webhooks.
func (w *World) pump() {
	w.wake()
	var next time.Time
	for _, bot := range w.accounts {
		f := &bot.feed
		if w.frozen || len(f.sockets) == 0 && !f.pushesToWebhook() {
			continue
		}
		if !w.server.profile.Inbound.Acknowledged {
			for _, socket := range slices.Clone(f.sockets) {
				socket.stream()
			}
		} else if due := w.pushDue(f); !due.IsZero() && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	if w.timer != nil {
		w.timer.Stop()
	}
	if !next.IsZero() {
		w.timer = time.AfterFunc(next.Sub(w.now()), func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.pump()
		})
	}
}

// pushDue offers each event that waits for an acknowledgement, and says when the next
// deadline or retry is.
func (w *World) pushDue(f *feed) (next time.Time) {
	events, now, heldBack := f.unsettled(), w.now(), map[*Chat]bool{}
	if len(events) > backlogFront {
		if wait := sweepEvery - time.Since(f.sweptAt); wait > 0 {
			events, next = events[:backlogFront], now.Add(wait)
		} else {
			defer func() { f.sweptAt = time.Now() }()
		}
	}
	for _, event := range events {
		if event.open && !now.Before(event.due) {
			w.miss(event)
			now = w.now()
		}
		if event.settled || heldBack[event.Chat] {
			continue
		}
		if !event.open && !now.Before(event.due) {
			w.push(f, event)
		}
		if w.server.profile.Inbound.InOrder && !event.settled {
			heldBack[event.Chat] = true
		}
		if !event.due.IsZero() && (next.IsZero() || event.due.Before(next)) {
			next = event.due
		}
	}
	return next
}

func (w *World) push(f *feed, event *Event) {
	event.socket, event.due = nil, time.Time{}
	switch {
	case w.frozen:
		return
	case len(f.sockets) > 0:
		event.socket = f.sockets[event.Number%len(f.sockets)]
	case !f.pushesToWebhook() || f.posting >= maxPosting:
		return
	}
	event.open, event.due = true, w.now().Add(w.server.profile.Inbound.Deadline)
	if event.socket != nil {
		event.socket.offer(event)
	} else if _, across := w.hand(Offered, ViaWebhook, event); across {
		w.post(event, Genuine)
	} else {
		w.miss(event)
	}
}

// miss sets the time of an event's next push, or gives it up.
func (w *World) miss(event *Event) {
	if w.frozen {
		return
	}
	via := ViaWebhook
	if event.socket != nil {
		via = ViaSocket
	}
	w.hand(Missed, via, event)
	inbound := w.server.profile.Inbound
	event.TimedOut = !w.now().Before(event.due)
	event.open, event.settled = false, inbound.GivesUp && event.misses >= len(inbound.Retries)
	if len(inbound.Retries) > 0 {
		event.due = w.now().Add(inbound.Retries[min(event.misses, len(inbound.Retries)-1)])
	}
	event.misses++
}

// Outwait is Skip for a bot that spends that long on the events which it has been
// pushed: their deadlines pass too.
func (w *World) Outwait(d time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.skipped += max(d, 0)
	w.pump()
}

// RetryNow makes the pushes that wait for their next try, and reports whether there were any.
func (w *World) RetryNow() (retried bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, bot := range w.accounts {
		for _, event := range bot.feed.unsettled() {
			if !event.open && !event.settled && event.due.After(w.now()) {
				event.due, retried = time.Time{}, true
			}
		}
	}
	w.pump()
	return retried
}

// putOffDeadlines keeps skipped time from counting against a bot that is answering.
func (w *World) putOffDeadlines(d time.Duration) {
	for _, bot := range w.accounts {
		for _, event := range bot.feed.unsettled() {
			if event.open {
				event.due = event.due.Add(d)
			}
		}
	}
}

// crash forgets that the bot listens, and has its pushes wait for its return.
func (f *feed) crash(inbound Inbound) {
	for _, socket := range f.sockets {
		socket.line.cut()
	}
	f.polled, f.sockets, f.away = false, nil, true
	for _, event := range f.unsettled() {
		event.open, event.due, event.offersAtCrash = false, time.Time{}, event.Offers
		event.settled = event.settled || inbound.offersOnce()
	}
}
