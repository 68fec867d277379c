package fakeplatforms

import (
	"slices"
	"time"
)

// SocketDialect is what one lasting connection says and understands: a WebSocket, an event
// stream, or a [Liner]'s lines. Once the socket has an account, its functions but Split, Login
// and Route run with the world locked. Any but Frame may be nil.
type SocketDialect struct {
	// Binary has a WebSocket send binary frames. EventStream answers with server-sent events
	// instead, and a frame is then an event without the blank line after it.
	Binary, EventStream bool
	// LineEnd follows each frame that is sent. Lines on TCP need one.
	LineEnd string

	// Opened greets the client.
	Opened func(*Socket)
	// Split cuts a frame that may hold several commands.
	Split func(frame []byte) [][]byte
	// Login finds the credential in a frame, for a socket whose URL had none.
	Login func(frame []byte) Credential
	// Route picks the frames that are calls, once the socket has an account. Such a frame
	// goes into the ledger and meets faults, as a request does.
	Route func(call *Call) (endpoint Endpoint, isCall bool)
	// Received is given each other frame. The socket may have no account yet.
	Received func(socket *Socket, frame []byte)
	// Frame words an event. Nil passes the event over.
	Frame func(socket *Socket, event *Event) []byte
	// Hears says whether a subscribed socket would be given a message in any chat, where a
	// client must first join them.
	Hears func(socket *Socket) bool
	// Closed is given the code with which the client closed, or -1. A frozen
	// world hears no code.
	Closed func(socket *Socket, code int)
	// PingEvery, if set, has the server send pings.
	PingEvery time.Duration
	// Probe is a frame that every client must answer, for [World.CatchUp]. Received passes
	// the answer on to [Socket.Probed].
	Probe []byte
}

// Socket is one lasting connection. Its methods are for dialects.
type Socket struct {
	// Account is nil until the client has said who it is.
	Account *Account
	// Native is whatever the dialect keeps for the connection.
	Native any

	dialect *SocketDialect
	line    *line
	// streamed is the number of the last event sent, where none is acknowledged.
	streamed int
	// probes counts those that the client has yet to answer.
	probes int
}

// Send queues a frame.
func (s *Socket) Send(frame []byte) {
	s.line.queue(outgoing{frame: append(slices.Clip(frame), s.dialect.LineEnd...)})
}

// Open reports whether neither side has ended the connection.
func (s *Socket) Open() bool { return !s.line.over() }

func (s *Socket) hears() bool { return s.dialect.Hears == nil || s.dialect.Hears(s) }

// Close ends the connection after what is queued: a WebSocket with a close frame, unless
// the code is 0.
func (s *Socket) Close(code int, reason string) { s.end(outgoing{code: code, reason: reason}) }

// Subscribe has the bot's events sent here. Where the platform wants them acknowledged,
// each goes to one of the bot's sockets until it is. Elsewhere those above after are
// sent before Subscribe returns, and later ones as they come. It reports false if a
// fault has cut that short, and then nothing more must be sent.
func (s *Socket) Subscribe(after int) bool {
	f := &s.Account.feed
	s.Unsubscribe()
	s.streamed, f.subscribed, f.sockets = after, true, append(f.sockets, s)
	s.Account.world.pump()
	return !s.Account.world.frozen && slices.Contains(f.sockets, s)
}

// Unsubscribe has no more events sent here.
func (s *Socket) Unsubscribe() {
	if s.Account == nil {
		return
	}
	f := &s.Account.feed
	f.sockets = slices.DeleteFunc(f.sockets, func(other *Socket) bool { return other == s })
	for _, event := range f.unsettled() {
		if event.open && event.socket == s {
			event.open, event.due = false, time.Time{}
		}
	}
}

// Acknowledge takes the client's word that it has the event of that number.
func (s *Socket) Acknowledge(number int) {
	events := s.Account.feed.after(number - 1)
	if len(events) == 0 || events[0].Number != number || events[0].settled || events[0].Offers == 0 {
		return
	}
	if fault, _ := s.Account.world.hand(Acknowledged, ViaSocket, events[0]); fault.Kind != "" && !fault.Kind.freezes() {
		s.drop()
	}
}

func (s *Socket) stream() {
	for _, event := range s.Account.feed.after(s.streamed) {
		if s.streamed = event.Number; !s.offer(event) {
			return
		}
	}
}

// offer reports whether the socket can go on.
func (s *Socket) offer(event *Event) bool {
	offered := *event
	offered.Offers++
	frame := s.dialect.Frame(s, &offered)
	if frame == nil {
		event.settled, event.open = event.open, false
		return true
	}
	fault, across := s.Account.world.hand(Offered, ViaSocket, event)
	if across {
		s.Send(frame)
	} else if !fault.Kind.freezes() {
		s.drop()
	}
	return fault.Kind == ""
}

// drop breaks the connection, with no close frame.
func (s *Socket) drop() { s.end(outgoing{}) }

func (s *Socket) end(how outgoing) {
	s.Unsubscribe()
	how.end = true
	s.line.queue(how)
}

// locked runs do, unless the socket's world is frozen.
func (s *Socket) locked(do func()) {
	if s.Account == nil {
		do()
		return
	}
	w := s.Account.world
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.frozen {
		do()
		w.pump()
	}
}

// ended takes the socket off its account, in a frozen world too.
func (s *Socket) ended(code int) {
	if s.Account == nil {
		return
	}
	w := s.Account.world
	w.mu.Lock()
	defer w.mu.Unlock()
	s.Unsubscribe()
	w.sockets = slices.DeleteFunc(w.sockets, func(other *Socket) bool { return other == s })
	if w.frozen {
		code = -1
	}
	if s.dialect.Closed != nil {
		s.dialect.Closed(s, code)
	}
	w.pump()
}
