package fakeplatforms

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/conform/conform/fakeplatforms/internal/recent"
	"github.com/conform/conform/fakeplatforms/internal/wakeup"
)

// World is one test's share of a platform: its bots, its humans, their chats, and
// a clock. Worlds on one server cannot see each other.
type World struct {
	server *Server
	human  string
	// humanSerial is the number that human is made from.
	humanSerial int64
	closed      context.Context
	markClosed  context.CancelFunc

	mu         sync.Mutex
	accounts   []*Account
	chats      []*Chat
	chatByID   map[string]*Chat
	hosted     []string
	lastSerial int
	lastSeq    int
	skipped    time.Duration

	files                        recent.Map[File]
	keys                         recent.Map[keyUse]
	requests, polls, failedPolls recent.List[Request]
	handovers, reoffers          recent.List[Handover]
	// openers holds the first messages of threads, once they have left their timelines.
	openers     recent.Map[*Message]
	chatsWeight int

	// sockets holds those that have an account here. lastPost is the Seq of the latest post, and
	// heldUntil the real time up to which a fault holds a request.
	sockets   []*Socket
	lastPost  int
	heldUntil time.Time

	watcher           Watcher
	intercept         func(Request) Fault
	foresees          bool
	interceptHandover func(Handover) Fault
	forbidden         []*Refusal
	throttled         map[throttleScope]time.Time
	frozen            bool
	thaws             int
	hurriedUntil      time.Time
	// changed is closed to wake those who wait on the world, and timer runs the next push.
	changed wakeup.Signal
	timer   *time.Timer
	// port is nil unless the world has a port of its own. release gives that up.
	port    *listener
	release func()
}

// NewWorld makes a world with no bots and no chats. Close it to free it.
func (s *Server) NewWorld() *World {
	serial := serials.Add(1)
	closed, markClosed := context.WithCancel(context.Background())
	return &World{
		closed:      closed,
		markClosed:  markClosed,
		server:      s,
		human:       s.dialect.HumanID(serial),
		humanSerial: serial,
		chatByID:    map[string]*Chat{},
		throttled:   map[throttleScope]time.Time{},
	}
}

// Close takes the world off its server. Its ledger can still be read.
func (w *World) Close() {
	w.Unplug()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.release != nil {
		w.release()
	}
	w.frozen = true
	w.markClosed()
	w.pump()
	for _, account := range w.accounts {
		for _, credential := range account.credentials() {
			w.server.accounts.Delete(credential)
		}
		for _, socket := range account.feed.sockets {
			socket.line.cut()
		}
	}
	for _, chat := range w.chats {
		w.server.worlds.Delete(chat.ID)
	}
	for _, path := range w.hosted {
		w.server.hosted.Delete(path)
	}
}

// URL is the address at which the world's clients reach the platform.
func (w *World) URL() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.url()
}

func (w *World) url() string {
	if w.port != nil {
		return "http://" + w.port.address
	}
	return w.server.URL()
}

// Host serves a file on the server's port, to stand for one on the web, and
// returns its URL. A fake fetches no other URL.
func (w *World) Host(file File) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.host(file)
}

func (w *World) host(file File) string {
	path := hostedPath + strconv.FormatInt(serials.Add(1), 10) + "/" + file.Name
	w.server.hosted.Store(path, file)
	w.hosted = append(w.hosted, path)
	return w.server.URL() + (&url.URL{Path: path}).EscapedPath()
}

// Now is real time plus what the world has skipped.
func (w *World) Now() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now()
}

func (w *World) now() time.Time { return time.Now().Add(w.skipped) }

// Skip moves the world's clock on: waits end, keys expire and retries fall due.
// Timestamps on the wire, and the deadline of an event on its way, stay real.
func (w *World) Skip(d time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.skipped += max(d, 0)
	w.putOffDeadlines(max(d, 0))
	w.pump()
}

// Mark places an event from outside the platform among the world's requests.
func (w *World) Mark() Moment {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.mark()
}

func (w *World) mark() Moment {
	w.lastSeq++
	return Moment{Seq: w.lastSeq, At: w.now()}
}

// Ledger copies the world's record as it stands.
func (w *World) Ledger() Ledger {
	w.mu.Lock()
	defer w.mu.Unlock()
	ledger := Ledger{
		Requests:  merged(w.requests.Items, merged(w.polls.Items, w.failedPolls.Items)),
		Handovers: merged(w.handovers.Items, w.reoffers.Items),
	}
	count := 0
	for _, chat := range w.chats {
		count += len(chat.timeline)
	}
	ledger.Messages = slices.Grow(ledger.Messages, count)
	for _, chat := range w.chats {
		for _, message := range chat.timeline {
			if !message.Hidden {
				ledger.Messages = append(ledger.Messages, *message)
			}
		}
	}
	slices.SortFunc(ledger.Messages, func(a, b Message) int { return a.Serial - b.Serial })
	return ledger
}

// Intercept lets choose pick the fault for each request, of which it sees the
// moment, account, endpoint and effect. It runs with the world locked.
func (w *World) Intercept(choose func(Request) Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.intercept, w.foresees = choose, false
}

// Foresee is Intercept for a choose that also needs the chat and the text of a request that
// [Effect.Writes]. Such a request is read twice. An edit's text is its whole body.
func (w *World) Foresee(choose func(Request) Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.intercept, w.foresees = choose, true
}

// Arm makes the next requests with that effect meet the faults, one each. It
// takes the place of any earlier Arm or Intercept.
func (w *World) Arm(effect Effect, faults ...Fault) {
	w.Intercept(func(request Request) (next Fault) {
		if request.Effect == effect && len(faults) > 0 {
			next, faults = faults[0], faults[1:]
		}
		return next
	})
}

// Freeze stops time for the world's clients: until Thaw, no request is applied,
// recorded or answered. It stands for the instant of a crash.
func (w *World) Freeze() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.frozen = true
}

// Thaw ends a freeze. Cut the server's connections first, so that nothing sent
// during the freeze arrives after it. A webhook gets no push until it is set again,
// or [Account.Reach] is called.
func (w *World) Thaw() {
	w.Cut()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.frozen = false
	w.thaws++
	for _, account := range w.accounts {
		account.feed.crash(w.server.profile.Inbound)
	}
}
