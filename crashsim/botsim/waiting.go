package botsim

import (
	"context"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// stall is how late a tick must be to show that the machine stood still.
const stall = 100 * time.Millisecond

func (s *sitting) goesOn() bool { return s.err == nil && s.ending == crashsim.Settled }

// watch keeps the bot running and the plans going until done holds. It reports false if the bot
// is silent for that long first. Done runs under mu.
func (s *sitting) watch(done func() bool, silence time.Duration) bool {
	for began := time.Now(); s.goesOn(); s.pause() {
		s.supervise()
		s.advance()
		s.mu.Lock()
		met, silent, busy := done(), time.Since(s.activeAt), min(time.Since(began), time.Since(s.heldUntil), time.Since(s.advancedAt))
		s.mu.Unlock()
		if met || silent > silence || busy > longestWatch*s.Patience {
			return met
		}
		if s.endsPolls && min(silent, time.Since(s.pollsEndedAt)) > noticeTime {
			// A bot may do what it owes between two polls.
			s.pollsEndedAt = time.Now()
			s.world.EndPolls()
		}
		// No sooner, since a bot may refuse a push to have it come again when a wait is over.
		if silent > retrySilence && s.world.RetryNow() {
			s.stirNow()
		}
	}
	return false
}

// pause waits for a change, or for a tick.
func (s *sitting) pause() {
	began := time.Now()
	select {
	case <-s.changed:
	case <-time.After(tick):
	case <-s.ctx.Done():
		s.err = context.Cause(s.ctx)
	}
	// A machine that has stalled us has stalled the bot, whose silence then shows nothing.
	if late := time.Since(began) - tick; late > stall {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.activeAt = s.activeAt.Add(min(late, max(time.Since(s.activeAt), 0)))
	}
}

func (s *sitting) sleep(d time.Duration) {
	for end := time.Now().Add(d); s.err == nil && time.Now().Before(end); {
		s.pause()
	}
}

// stir notes activity, which lasts for a wait that the plan has given. It runs under mu.
func (s *sitting) stir(wait time.Duration) {
	until := time.Now().Add(wait)
	if until.After(s.activeAt) {
		s.activeAt = until
	}
	if wait > 0 && until.After(s.heldUntil) {
		s.heldUntil = until
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *sitting) stirNow() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stir(0)
}

func (s *sitting) note(actor, text string) fake.Moment {
	at := s.world.Mark()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes = append(s.notes, crashsim.Note{Moment: at, Actor: actor, Text: text})
	return at
}
