package botsim

import (
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const harness = "harness"

// trial is one plan in a sitting. The sitting's mu guards it.
type trial struct {
	job
	chats     []*chat
	questions []*question
	notes     []crashsim.Note
	// counts holds the writes so far, by effect. firedAt is when each fault first fired.
	counts     map[fake.Effect]int
	firedAt    []time.Time
	modelCalls int
	// held says that it waits for the kill, and crashed that it has had it.
	held, crashed bool
	// spared says that its trouble is out of reach, and no longer waited for. disarmed says that
	// the time for its kill is past, so that to hold it would only stall the others.
	spared, disarmed bool
	// nudge is the greeting, if that came while an answer was overdue.
	nudge *crashsim.Said
	// released is closed at the kill.
	released chan struct{}
}

func newTrial(j job) *trial {
	return &trial{job: j, counts: map[fake.Effect]int{}, firedAt: make([]time.Time, len(j.plan.Faults)), released: make(chan struct{})}
}

// keepsToItsChats reports whether a plan leaves the account's other chats alone.
func keepsToItsChats(plan *crashsim.Plan, profile *fake.Profile) bool {
	// A held line holds up all that follow it on its connection, and a broken one breaks them.
	shared := profile.Wire != fake.Requests
	inChat := func(at crashsim.Point) bool {
		return at.Op == crashsim.OpModel || at.Op == crashsim.OpStream || !shared && (at.Request != "" || at.Op == crashsim.OpFinal)
	}
	return plan.Accounts() == 1 &&
		!slices.ContainsFunc(plan.Crashes, func(c crashsim.Crash) bool { return !inChat(c.At) }) &&
		!slices.ContainsFunc(plan.Faults, func(f crashsim.Fault) bool {
			return !inChat(f.At) || f.Kind == fake.Throttle && profile.RateLimitPerAccount
		})
}

// crashAt gives the plan's crash, if that is still to come and is at one of the points.
func (t *trial) crashAt(points ...crashsim.Point) *crashsim.Crash {
	if len(t.plan.Crashes) == 0 || t.held || t.disarmed || t.spared || !slices.Contains(points, t.plan.Crashes[0].At) {
		return nil
	}
	return &t.plan.Crashes[0]
}

// holdAt has the trial wait for the kill, if its crash is at that point.
func (t *trial) holdAt(op crashsim.Op) {
	t.held = t.held || t.crashAt(crashsim.Point{Op: op}) != nil
}

// faultAt fires the plan's fault at one of the points. A lasting one goes on for its Wait or, with
// none, for ever.
func (t *trial) faultAt(points ...crashsim.Point) (fault fake.Fault, first bool) {
	for i, f := range t.plan.Faults {
		fired := !t.firedAt[i].IsZero()
		if !fired && slices.Contains(points, f.At) {
			t.firedAt[i] = time.Now()
			return f.Fault, true
		}
		sameSort := slices.ContainsFunc(points, func(p crashsim.Point) bool { return p.Op == f.At.Op && p.Request == f.At.Request })
		if fired && f.Lasting && sameSort && (f.Wait == 0 || time.Since(t.firedAt[i]) < f.Wait) {
			return f.Fault, false
		}
	}
	return fake.Fault{}, false
}

func (t *trial) faultsHaveFired() bool { return !slices.ContainsFunc(t.firedAt, time.Time.IsZero) }

// followsFault reports whether it is time for a question that waits for the plan's faults. Several
// come one by one, so that their order is plain to the bot.
func (t *trial) followsFault(j int) bool {
	return len(t.plan.Faults) > 0 && t.faultsHaveFired() && (j == 1 || time.Since(t.questions[j-1].askedAt) > noticeTime)
}

func (t *trial) troubleIsOver() bool {
	if t.spared || len(t.plan.Crashes) > 0 {
		return t.spared || t.held
	}
	return t.faultsHaveFired() && !slices.ContainsFunc(t.questions, func(q *question) bool { return q.said == nil || q.Says.Repeated && !q.repeated })
}

// advance takes the next step of each plan that is ready for one.
func (s *sitting) advance() {
	for s.asking {
		// A platform that waits for an acknowledgement would offer the message again by itself.
		settled := !s.copies[0].account.OwesAck()
		s.mu.Lock()
		next := s.nextStep(settled)
		s.mu.Unlock()
		if next == nil {
			return
		}
		next()
	}
}

func (s *sitting) nextStep(settled bool) func() {
	for i, t := range s.trials {
		if s.inTurn && i > 0 && !s.turnIsOver(s.trials[i-1].questions[0]) {
			return nil
		}
		first := t.questions[0]
		t.spared = t.spared || s.isOutOfReach(t)
		if t.crashAt(crashsim.Point{Op: crashsim.OpAnswer}) != nil && settled && s.isAnswered(first) {
			t.held = true
		}
		if first.Says.Repeated && !first.repeated && s.isAnswered(first) {
			first.repeated = true
			return func() {
				s.noteIn(t, "platform", "announces the message again")
				s.stirNow()
				s.world.Repeat(first.chat.id, first.said.ID)
			}
		}
		for j, q := range t.questions {
			if q.said == nil && (j == 0 || t.questions[j-1].WithNext || t.crashed || t.followsFault(j)) {
				return func() { s.ask(q) }
			} else if q.said == nil {
				break
			}
		}
	}
	return nil
}

func (s *sitting) turnIsOver(q *question) bool {
	return q.said != nil && (len(q.chat.posts) > 0 || time.Since(q.askedAt) > 4*(tick+s.latency))
}

// release lets the held chats go on while the bot is down, and asks what is to be asked then.
func (s *sitting) release() {
	s.mu.Lock()
	for _, t := range s.trials {
		t.crashed, t.held, t.disarmed = t.held, false, true
		close(t.released)
		for i, f := range t.plan.Faults {
			// A bot that has stored a wait keeps to it.
			s.stir(time.Until(t.firedAt[i].Add(f.Wait)))
		}
	}
	s.mu.Unlock()
	s.advance()
}

// cutOff keeps the bot from the platform for a while, if the plan asks for that. The question
// comes meanwhile where the platform keeps it, and otherwise once the bot is back.
func (s *sitting) cutOff() {
	t := s.trials[0]
	s.mu.Lock()
	fault, fires := t.faultAt(crashsim.Point{Op: crashsim.OpReceive})
	if fires && fault.Kind != crashsim.Refuse {
		s.pollFault = fake.Fault{Kind: fault.Kind}
	}
	s.mu.Unlock()
	if !fires {
		return
	}
	s.awaitRest()
	s.note(harness, "cuts the bot off for "+fault.Wait.String())
	s.world.Cut()
	if fault.Kind == crashsim.Refuse {
		s.world.Unplug()
	}
	s.server.CutConnections()
	s.sleep(noticeTime)
	if s.profile.Inbound.Redelivers {
		s.ask(t.questions[0])
	}
	s.sleep(fault.Wait - noticeTime)
	s.mu.Lock()
	s.pollFault = fake.Fault{}
	s.mu.Unlock()
	if fault.Kind == crashsim.Refuse && s.err == nil {
		s.err = s.world.Plug()
	}
	s.note(harness, "lets the bot through again")
	s.stirNow()
	if !s.profile.Inbound.Redelivers {
		s.probe()
	}
}

func (s *sitting) noteIn(t *trial, actor, text string) {
	at := s.world.Mark()
	s.mu.Lock()
	defer s.mu.Unlock()
	t.notes = append(t.notes, crashsim.Note{Moment: at, Actor: actor, Text: text})
}
