package fakeplatforms

import (
	"slices"
	"time"

	"github.com/conform/conform/fakeplatforms/internal/recent"
	"github.com/conform/conform/fakeplatforms/internal/wakeup"
)

// Event is a change in a chat, as one bot is told of it.
type Event struct {
	// Number counts the bot's events from 1, with no gaps.
	Number int
	Kind   EventKind
	Bot    *Account
	Chat   *Chat
	// Message is as it stood after the change, and At the real time of that.
	Message Message
	At      time.Time
	// Before is the message as it stood before an edit.
	Before *Message
	// Requested says that a bot's request made the change, and not the world.
	Requested bool
	// Twin marks a second event for one change, under another name.
	Twin bool
	// Again marks an event that says what an earlier one did. See [World.Repeat].
	Again bool
	// Offers counts the times that the bot has been offered it, the current one too.
	Offers int
	// TimedOut says that its last push went unanswered until the deadline.
	TimedOut bool

	settled bool
	// open says that a push waits for its acknowledgement, over socket unless that is
	// nil. due is the deadline then, and else when the next push may go.
	open                  bool
	socket                *Socket
	due                   time.Time
	misses, offersAtCrash int
}

// EventKind is what happened to a message.
type EventKind string

// The kinds of event.
const (
	Posted  EventKind = "posted"
	Edited  EventKind = "edited"
	Deleted EventKind = "deleted"
)

// Own reports whether the event's bot wrote its message.
func (e *Event) Own() bool { return e.Message.Sender == e.Bot.UserID }

// Mentioned reports whether its message mentions the event's bot.
func (e *Event) Mentioned() bool { return slices.Contains(e.Message.Mentions, e.Bot.UserID) }

// Announcer is a Dialect whose platform tells bots what happens in their chats.
type Announcer interface {
	// Announce gives the events by which the platform tells the bot of a change: none,
	// the one that it is given, or that and its twins. It runs with the world locked.
	Announce(event Event) []Event
}

// feed is the events of one bot, and the ways in which it takes them.
type feed struct {
	// events holds the latest, by number. Those before waiting are all settled.
	events  recent.List[*Event]
	waiting int
	last    int

	// subscribed says that the bot has ever listened. Until then it is kept only what
	// humans write.
	subscribed bool
	polled     bool
	// poll is the exclusive poll that waits, if any.
	poll *Call
	// news wakes the bot's polls, and no one else's.
	news    wakeup.Signal
	sockets []*Socket
	webhook Webhook
	// front is where the pushes to an https webhook go.
	front string
	// away says that the bot has crashed, and its webhook is not known to be back.
	away bool
	// posting counts the pushes that the webhook has yet to answer.
	posting int
	// sweptAt is the real time at which all of a long backlog was last looked at.
	sweptAt time.Time
}

// after lists the events whose number is above n.
func (f *feed) after(n int) []*Event {
	events := f.events.Items
	return events[min(max(0, len(events)-(f.last-n)), len(events)):]
}

// unsettled starts at the first event that is neither acknowledged nor given up.
func (f *feed) unsettled() []*Event {
	events := f.after(f.waiting)
	for len(events) > 0 && events[0].settled {
		f.waiting, events = events[0].Number, events[1:]
	}
	return events
}

func (w *World) announce(change Event, message *Message, body []byte) {
	if w.watcher != nil && !message.Hidden && !change.Again {
		w.watcher.Message(*message)
	}
	if w.server.announcer == nil {
		return
	}
	for _, bot := range w.accounts {
		if !bot.feed.subscribed && message.FromBot {
			continue
		}
		change.Bot, change.Message, change.At = bot, *message, time.Now()
		events := w.server.announcer.Announce(change)
		for i := range events {
			events[i].settled = bot.feed.away && w.server.profile.Inbound.offersOnce()
			bot.feed.add(&events[i], contentBytes(message, body), min(Retained, retainedEvents/len(w.accounts)))
		}
	}
	// A request's events go out once it has been recorded.
	if !change.Requested {
		w.pump()
	}
}

func (f *feed) add(event *Event, weight, keep int) {
	f.last++
	event.Number = f.last
	f.events.Add(event, weight, keep, nil)
	f.news.Fire()
}

// Changed is closed when next a bot starts to listen, or an event is made, offered
// or acknowledged.
func (w *World) Changed() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.changed.Next()
}

func (w *World) wake() {
	if w.changed.Fire(); w.frozen {
		w.wakePolls()
	}
}

// Listening reports whether the bot would be offered a message written now: since
// the last Thaw it has polled, subscribed a socket or had its webhook set.
func (a *Account) Listening() bool {
	a.world.mu.Lock()
	defer a.world.mu.Unlock()
	return a.feed.polled || slices.ContainsFunc(a.feed.sockets, (*Socket).hears) || a.feed.pushesToWebhook()
}

// OwesAck reports whether the platform has offered the bot an event, and still waits
// for the acknowledgement.
func (a *Account) OwesAck() bool {
	a.world.mu.Lock()
	defer a.world.mu.Unlock()
	return a.world.server.profile.Inbound.Acknowledged && slices.ContainsFunc(a.feed.unsettled(), func(e *Event) bool { return e.Offers > 0 && !e.settled })
}

// LastEvent is the number of the bot's latest event, or 0. It is for dialects.
func (a *Account) LastEvent() int { return a.feed.last }

// Unacknowledged lists the bot's events that wait for it, oldest first. It is for dialects.
func (a *Account) Unacknowledged() []*Event {
	return slices.DeleteFunc(slices.Clone(a.feed.unsettled()), func(e *Event) bool { return e.settled })
}
