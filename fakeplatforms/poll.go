package fakeplatforms

import (
	"math"
	"time"
)

// hurriedWait is the longest that a poll waits once it is cut short.
const hurriedWait = 20 * time.Millisecond

// Poll is what a bot asks of its events.
type Poll struct {
	// After is the number of the last event that it does not want.
	After int
	// Limit is the most events to give. Zero means all.
	Limit int
	// Wait is how long to wait, in real time, while there are none.
	Wait time.Duration
	// Exclusive ends an older poll of the same bot when this one starts to wait.
	Exclusive bool
	// Keep, if set, picks the events that the bot is given.
	Keep func(*Event) bool
}

// Poll offers the caller the events that it has not acknowledged. While it waits the
// world is unlocked. Displaced says that an exclusive poll took its place.
func (c *Call) Poll(poll Poll) (events []*Event, displaced bool) {
	w, f := c.world, &c.Account.feed
	if !c.admit() {
		return nil, false
	}
	c.Subscribe()
	f.polled = true
	events = poll.pick(f)
	if len(events) == 0 && poll.Wait > 0 {
		if events, displaced = c.await(poll); w.frozen {
			c.fault = Fault{Kind: FreezeBefore}
			return nil, false
		}
	}
	for _, event := range events {
		if fault, _ := w.hand(Offered, ViaPoll, event); fault.Kind != "" {
			c.meetInHandover(fault)
			break
		}
	}
	return events, displaced
}

// Subscribe has the platform keep the caller's events from now on. A poll does so by
// itself; this is for a request that only hands out the position to poll from.
func (c *Call) Subscribe() {
	c.Account.feed.subscribed = true
	c.world.wake()
}

func (p Poll) pick(f *feed) (events []*Event) {
	unsettled := f.unsettled()
	if len(unsettled) == 0 {
		return nil
	}
	for _, event := range f.after(max(p.After, unsettled[0].Number-1)) {
		if !event.settled && (p.Keep == nil || p.Keep(event)) {
			if events = append(events, event); len(events) == p.Limit {
				break
			}
		}
	}
	return events
}

func (c *Call) await(poll Poll) (events []*Event, displaced bool) {
	w, f, began := c.world, &c.Account.feed, time.Now()
	if poll.Exclusive {
		f.poll = c
		f.news.Fire()
	}
	for len(events) == 0 && !displaced && !w.frozen {
		if began.Before(w.hurriedUntil) {
			poll.Wait = min(poll.Wait, hurriedWait)
		}
		left := poll.Wait - time.Since(began)
		if left <= 0 {
			break
		}
		changed := f.news.Next()
		w.mu.Unlock()
		select {
		case <-changed:
		case <-time.After(left):
		case <-c.HTTP.Context().Done():
		}
		w.mu.Lock()
		if c.HTTP.Context().Err() != nil {
			break
		}
		if displaced = poll.Exclusive && f.poll != c; !displaced {
			events = poll.pick(f)
		}
	}
	c.record.Moment = w.mark()
	return events, displaced
}

// Acknowledge takes the caller's word that it has every event up to that number.
func (c *Call) Acknowledge(upTo int) {
	for _, event := range c.Account.feed.unsettled() {
		if event.Number > upTo || !c.admit() {
			return
		}
		if event.settled {
			continue
		}
		if fault, _ := c.world.hand(Acknowledged, ViaPoll, event); fault.Kind != "" {
			c.meetInHandover(fault)
			c.blocked = true
		}
	}
}

// meetInHandover makes the fault of an offer or an acknowledgement that of the request.
func (c *Call) meetInHandover(fault Fault) {
	switch c.fault = fault; fault.Kind {
	case ServerErrorBefore, ServerErrorAfter:
		c.injected = c.server.profile.ServerError
	case Throttle:
		c.injected, c.record.Wait = c.server.profile.RateLimited, fault.Wait
		c.meetStandingTrouble()
	default:
	}
}

// HurryPolls cuts every long poll short from now on, for a client that waits for its
// poll before it stops.
func (w *World) HurryPolls() { w.hurryPollsFor(math.MaxInt64) }

// EndPolls cuts short the long polls that are open now.
func (w *World) EndPolls() { w.hurryPollsFor(0) }

func (w *World) hurryPollsFor(period time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if until := time.Now().Add(period); until.After(w.hurriedUntil) {
		w.hurriedUntil = until
	}
	w.wakePolls()
}

func (w *World) wakePolls() {
	for _, bot := range w.accounts {
		bot.feed.news.Fire()
	}
}
