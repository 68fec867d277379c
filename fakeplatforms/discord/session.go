package discord

import (
	"crypto/rand"
	"maps"
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/recent"
)

// The intents that decide what the fake sends.
const (
	guildsIntent         = 1 << 0
	guildMessagesIntent  = 1 << 9
	directMessagesIntent = 1 << 12
	messageContentIntent = 1 << 15

	knownIntents = 1<<26 - 1
)

// session is a bot's numbered run of dispatches, over one socket after another.
type session struct {
	id      string
	intents int64
	// reached holds, for each s above forgotten, the number of the bot's last event by then.
	reached   recent.List[int]
	forgotten int
	// socket is nil between connections, and the session then lasts until expires.
	socket  *fake.Socket
	expires time.Time
}

// sessionsOf gives the sessions that can still be resumed, by id.
func sessionsOf(bot *fake.Account) map[string]*session {
	if bot.Native == nil {
		bot.Native = map[string]*session{}
	}
	sessions := bot.Native.(map[string]*session)
	maps.DeleteFunc(sessions, func(_ string, s *session) bool { return s.socket == nil && !bot.Now().Before(s.expires) })
	return sessions
}

// startSession begins with the s of READY.
func startSession(socket *fake.Socket, intents int64) *session {
	s := &session{id: rand.Text(), intents: intents, socket: socket}
	s.reach(socket.Account.LastEvent())
	sessionsOf(socket.Account)[s.id] = s
	return s
}

func (s *session) wants(intent int64) bool { return s.intents&intent != 0 }

// next is the s for a dispatch that is no event of the world's.
func (s *session) next() int { return s.reach(s.reached.Items[len(s.reached.Items)-1]) }

// reach gives out the next s.
func (s *session) reach(event int) int {
	s.reached.Add(event, 0, fake.Retained, func(int) { s.forgotten++ })
	return s.forgotten + len(s.reached.Items)
}

// seqOf gives an event the same s in a replay as it first had.
func (s *session) seqOf(event *fake.Event) int {
	i, known := slices.BinarySearch(s.reached.Items, event.Number)
	if !known {
		return s.reach(event.Number)
	}
	return s.forgotten + i + 1
}

// leave takes the session off its socket, and keeps it for that long.
func (s *session) leave(lifetime time.Duration) {
	s.expires, s.socket = s.socket.Account.Now().Add(lifetime), nil
}
