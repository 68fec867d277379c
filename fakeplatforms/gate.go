package fakeplatforms

import (
	"slices"
	"time"
)

// timerSlack forgives a client whose timer ends a wait a hair early.
const timerSlack = 20 * time.Millisecond

type throttleScope struct{ account, endpoint, chat string }

func (w *World) handle(call *Call, endpoint Endpoint) (Response, Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.frozen {
		return Response{}, Fault{Kind: FreezeBefore}
	}
	return w.meet(call, endpoint)
}

// meet runs one request through the world's trouble, and records it. The
// endpoint always runs, so the ledger knows what a failed request asked for.
func (w *World) meet(call *Call, endpoint Endpoint) (Response, Fault) {
	w.makeRoom()
	call.world = w
	call.record = Request{Moment: w.mark(), Account: call.Account.UserID, Endpoint: endpoint.Name, Effect: endpoint.Effect, Enclosed: call.enclosed}
	if w.foresees && endpoint.Effect.Writes() {
		call.fault = w.intercept(call.rehearse(endpoint))
	} else if w.intercept != nil {
		call.fault = w.intercept(call.record)
	}
	if call.enclosed {
		call.fault = call.fault.whenEnclosed()
	}
	if call.fault.Kind == Slow || call.fault.Kind == Hang {
		w.heldUntil = time.Now().Add(call.fault.Wait)
	}
	if call.fault.Kind == Slow {
		w.mu.Unlock()
		select {
		case <-time.After(call.fault.Wait):
		case <-w.closed.Done():
		}
		w.mu.Lock()
		if w.frozen {
			return Response{}, Fault{Kind: FreezeBefore}
		}
		call.record.Moment = w.mark()
	}
	call.meetFault()

	arrived := call.record.Seq
	response := call.run(endpoint)
	if call.record.Seq != arrived && w.frozen && call.fault.Kind == FreezeBefore {
		// The world froze while the poll waited.
		return Response{}, call.fault
	}
	call.admit()
	if call.injected != nil {
		call.record.Refusal = call.injected
		response = call.word(call.injected, call.record.Wait)
	}
	call.rememberKey()
	call.record.Fault = call.fault.Kind
	w.frozen = w.frozen || call.fault.Kind.freezes()

	w.recordRequest(call.record, call.Body)
	if endpoint.Effect == Post {
		w.lastPost = call.record.Seq
		w.wake()
	}
	if call.record.Applied || endpoint.Effect == Receive {
		w.pump()
	}
	return response, call.fault
}

// rehearse reads a request as one that a fault has stopped, to learn what it asks for.
func (c *Call) rehearse(endpoint Endpoint) Request {
	// The endpoint may be bound to this very call, so a copy would not do.
	defer func(unread Call) { *c = unread }(*c)
	c.decided, c.blocked = true, true
	if c.run(endpoint); endpoint.Effect == Edit {
		c.record.Text = string(c.Body)
	}
	return c.record
}

// meetFault settles what can be known of a fault before the request is read.
func (c *Call) meetFault() {
	profile := c.server.profile
	c.blocked = !c.fault.Kind.applies()
	switch c.fault.Kind {
	case ServerErrorBefore, ServerErrorAfter:
		c.injected = profile.ServerError
	case Throttle:
		c.injected, c.record.Wait = profile.RateLimited, c.fault.Wait
	case NativeError:
		refusal := profile.Refusal(c.fault.Error)
		if refusal == nil {
			panic("fakeplatforms: " + profile.Name + " has no refusal named " + c.fault.Error)
		}
		if refusal.Form != 0 {
			if !slices.Contains(c.world.forbidden, refusal) {
				c.world.forbidden = append(c.world.forbidden, refusal)
			}
			c.fault, c.blocked = Fault{}, false
			return
		}
		c.injected, c.blocked = refusal, !refusal.Ambiguous
	default:
	}
}

// Repeated reports whether the key given to UseKey was known, for a platform
// that answers a repeat before it checks the request.
func (c *Call) Repeated() bool { return c.record.Repeat }

// admit reports whether the request may change the world. It decides at the
// first change, when the request's chat and forms are known.
func (c *Call) admit() bool {
	if !c.decided {
		c.decided = true
		c.meetStandingTrouble()
	}
	return !c.blocked && !c.record.Repeat
}

func (c *Call) meetStandingTrouble() {
	w, profile := c.world, c.server.profile
	scope := throttleScope{c.record.Account, c.record.Endpoint, c.record.Chat}
	if profile.RateLimitPerAccount {
		scope.chat = ""
	}
	if c.fault.Kind == Throttle {
		w.throttled[scope] = c.record.At.Add(c.fault.Wait)
		return
	}
	if until, throttled := w.throttled[scope]; throttled && until.Sub(c.record.At) > timerSlack {
		c.record.Early = true
		c.record.Wait = (until.Sub(c.record.At) + time.Second - 1).Truncate(time.Second)
		c.refuseInstead(Throttle, profile.RateLimited)
		return
	}
	for _, refusal := range w.forbidden {
		// A key that is known gets its first answer, whatever has been forbidden since.
		if c.record.Forms&refusal.Form != 0 && !c.record.Repeat {
			c.refuseInstead(NativeError, refusal)
			return
		}
	}
}

// Heal ends the trouble that faults have left in force: rate limits, and refusals of a form.
func (w *World) Heal() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.forbidden = nil
	clear(w.throttled)
}

func (c *Call) refuseInstead(kind FaultKind, refusal *Refusal) {
	c.blocked = true
	if c.fault.Kind == "" {
		c.fault.Kind, c.injected = kind, refusal
	}
}
