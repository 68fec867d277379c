package botsim

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const (
	tick = 25 * time.Millisecond
	// noticeTime is what a bot is given to take in what has happened, before the next blow.
	noticeTime = 300 * time.Millisecond
	// retrySilence is the silence after which the platform makes a retry that is not yet due.
	retrySilence = 2 * time.Second
	// longestWatch, in patiences, bounds a wait on a bot that is never silent.
	longestWatch = 4
)

// sitting is one world, with a bot and the plans that run on it side by side. The world's hooks
// take mu, so no method of the world is called under that.
type sitting struct {
	*Runner
	ctx    context.Context
	trials []*trial

	server       *fake.Server
	world        *fake.World
	model        *http.Server
	modelAddress string
	copies       []*botCopy
	// opening and closing hold the greetings.
	opening, closing []*question

	// err keeps the sitting from showing anything. An ending is the bot's doing.
	err            error
	ending         crashsim.Ending
	reason, unseen string
	stops          []fake.Moment
	killed         []int64
	exits          int
	waited         time.Duration
	hasty          bool
	// asking lets the trials go on. inTurn has each wait for the one before it.
	greeted, asking, inTurn bool
	// endsPolls has a silent bot's long polls cut short, last at pollsEndedAt.
	endsPolls    bool
	pollsEndedAt time.Time

	mu        sync.Mutex
	changed   chan struct{}
	chats     map[string]*chat
	questions []*question
	// unprompted holds the wording of what the bot has said before it was asked.
	unprompted map[string]bool
	notes      []crashsim.Note
	// activeAt is when the bot last did anything for a chat, or the end of a wait that it was given.
	activeAt, heldUntil time.Time
	// advancedAt is when a chat last had its first post. A bot that works through many chats is not endless.
	advancedAt time.Time
	// appliedAt is when a request last changed anything.
	appliedAt time.Time
	// overAfter, if set, is the silence after which the bot is taken to be done.
	overAfter   time.Duration
	pollFault   fake.Fault
	failedPolls []fake.Request
	seen        requestLog
	gaps        []string
	// setsWebhook says that it has told the platform itself how to reach it.
	setsWebhook bool
	// echoed says that a bot has been told of a bot's message.
	echoed bool
}

func newSitting(ctx context.Context, r *Runner, jobs []job) *sitting {
	s := &sitting{Runner: r, ctx: ctx, changed: make(chan struct{}, 1), chats: map[string]*chat{}, unprompted: map[string]bool{}}
	for _, j := range jobs {
		s.trials = append(s.trials, newTrial(j))
	}
	return s
}

// hold runs the plans: trouble, then any kill, then a greeting, then silence.
func (s *sitting) hold() {
	if s.trials[0].plan.Accounts() > 1 && s.solo.Load() {
		s.unseen = "two copies of it cannot run at once"
		return
	}
	if s.open(s.habit.Home); s.err != nil {
		return
	}
	s.cutOff()
	s.asking = true
	s.watch(s.troubleIsOver, s.stepTime())
	s.crash()
	s.greetLast()
	s.awaitSilence(s.Silence())
	s.mu.Lock()
	unfinished := !s.allAnswered()
	s.mu.Unlock()
	if s.ending == crashsim.Settled && unfinished {
		if s.hasty = !s.Patient && s.waited < s.Patience; s.Patient {
			s.awaitSilence(s.Patience)
		}
	}
}

// stepTime is how long the next trouble may take to come. A cohort that is stuck costs only
// a second run, so it is given up sooner.
func (s *sitting) stepTime() time.Duration {
	switch crashes := len(s.trials[0].plan.Crashes) > 0; {
	case crashes && len(s.trials) > 1:
		return s.Silence() - min(leastSilence, s.Silence()) + 2*noticeTime
	case crashes && s.Patient:
		return s.Patience
	default:
		return s.Silence()
	}
}

func (s *sitting) troubleIsOver() bool {
	return time.Now().After(s.heldUntil) && !slices.ContainsFunc(s.trials, func(t *trial) bool { return !t.troubleIsOver() })
}

// crash kills the bot, if any chat has come to its crash point.
func (s *sitting) crash() {
	s.mu.Lock()
	due := slices.ContainsFunc(s.trials, func(t *trial) bool { return t.held })
	for _, t := range s.trials {
		t.disarmed = t.disarmed || !due
	}
	s.mu.Unlock()
	if !due || !s.goesOn() {
		return
	}
	s.awaitRest()
	s.killed = append(s.killed, s.kills.Add(1))
	s.end(harness, "kills the bot")
	s.world.Heal()
	s.release()
	s.restart()
}

// probe shows that the bot still answers, so that its silence can be read.
func (s *sitting) probe() {
	silence := s.Patience
	// One that has lost its connection may well take a while.
	if !s.Patient && keepsToItsChats(s.trials[0].plan, s.profile) {
		silence = s.Silence()
	}
	if !s.greet(s.closing, silence) && s.goesOn() {
		s.ending, s.reason = crashsim.Deaf, "it did not answer a message in another chat in "+silence.String()
		s.hasty = silence < s.Patience
		s.wentDeaf.Store(s.trials[0].plan.ID, true)
	}
}

func (s *sitting) awaitSilence(silence time.Duration) {
	if !s.goesOn() {
		return
	}
	s.mu.Lock()
	s.waited = silence
	if s.overAfter == 0 {
		s.overAfter = silence
	}
	s.mu.Unlock()
	if !s.watch(func() bool { return time.Since(s.activeAt) >= silence }, s.Patience+silence) && s.goesOn() {
		s.ending, s.reason = crashsim.Endless, "it did not fall silent in "+(longestWatch*s.Patience).String()
	}
}
