package botsim

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// samples is how many answers on each route tell what always holds from what did by chance.
	samples = 4
	// learningSilence is short, since the control shows if it was too short.
	learningSilence = 700 * time.Millisecond
)

// routesOn lists the routes that a platform has, the plainest first.
func routesOn(profile *fake.Profile) (routes []crashsim.Route) {
	if !profile.NoDirect {
		routes = append(routes, crashsim.Route{Chat: fake.Direct})
	}
	if !profile.NoRooms {
		routes = append(routes, crashsim.Route{Chat: fake.Group})
	}
	if !profile.NoRooms && profile.Threads {
		routes = append(routes, crashsim.Route{Chat: fake.Forum, InThread: true})
	}
	return routes
}

// learn asks clean questions, one at a time. On each route the last one's answer is held up,
// which shows whether the acknowledgement waits for it.
func (r *Runner) learn() error {
	routes := routesOn(r.profile)
	slow := crashsim.Fault{Fault: fake.Fault{Kind: fake.Slow, Wait: noticeTime}, At: crashsim.Point{Request: fake.Post, Nth: 1}}
	var clean, slowed []job
	for _, route := range routes {
		for range samples {
			clean = append(clean, job{plan: &crashsim.Plan{Steps: []crashsim.Step{r.Ask(route)}}})
		}
		if !route.InThread {
			slowed = append(slowed, job{plan: &crashsim.Plan{Steps: []crashsim.Step{r.Ask(route)}, Faults: []crashsim.Fault{slow}}})
		}
	}
	ctx, dismiss := context.WithCancel(r.ctx)
	s := newSitting(ctx, r, append(clean, slowed...))
	var control sync.WaitGroup
	r.dismissControl = sync.OnceFunc(func() { dismiss(); control.Wait(); s.close() })

	if s.open(routes[:len(slowed)]...); s.err != nil {
		return s.err
	}
	s.timeAnswers()
	s.asking, s.inTurn = true, true
	s.watch(func() bool { return s.turnIsOver(s.trials[len(s.trials)-1].questions[0]) }, r.Patience)
	// A bot that polls only now and then is silent in between.
	s.watch(func() bool { return !slices.ContainsFunc(s.questions, s.isOwedLikeGreeting) }, r.Patience)
	// A first answer may take many times as long as the others.
	s.timeAnswers()
	s.awaitSilence(min(max(learningSilence+2*r.latency, r.outlastPause()), r.Patience))
	if s.err != nil {
		return s.err
	} else if s.ending == crashsim.Died {
		return s.startError(s.unanswered())
	}

	if s.noteHabit(routes); len(r.habit.Answers) == 0 {
		return s.startError(errors.New("the bot answered its first message, and none in the chats after it. It must answer every user"))
	}
	// The control goes on listening, for the rest of an answer that was taken to be whole.
	s.asking = false
	control.Go(func() { s.watch(func() bool { return false }, r.Patience) })
	return nil
}

// isOwedLikeGreeting reports whether a question has no answer, though the greeting on its route had.
func (s *sitting) isOwedLikeGreeting(q *question) bool {
	greeted := slices.ContainsFunc(s.opening, func(greeting *question) bool { return greeting.Route == q.Route && len(greeting.chat.posts) > 0 })
	return greeted && q.chat.trial != nil && len(q.chat.posts) == 0
}

func (s *sitting) timeAnswers() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latency = latencyOf(s.questions)
}

// latencyOf is the time that the quickest answer took to begin.
func latencyOf(questions []*question) (least time.Duration) {
	for _, q := range questions {
		if took := q.answeredAt.Sub(q.askedAt); !q.answeredAt.IsZero() && (least == 0 || took < least) {
			least = took
		}
	}
	return least
}

func (s *sitting) noteHabit(routes []crashsim.Route) {
	s.mu.Lock()
	defer s.mu.Unlock()
	habit := &crashsim.Habit{Answers: map[crashsim.Route]*crashsim.Usual{}, Gaps: slices.Clone(s.gaps), Endless: s.ending == crashsim.Endless}
	answered := filter(s.questions, func(q *question) bool { return q.chat.trial != nil && len(q.chat.visible()) > 0 })
	for _, route := range slices.Backward(routes) {
		if clean := filter(answered, func(q *question) bool { return q.Route == route && len(q.chat.trial.plan.Faults) == 0 }); len(clean) > 0 {
			habit.Answers[route], habit.Home, s.latency = usualOf(clean), route, latencyOf(clean)
		}
	}
	for _, q := range filter(answered, func(q *question) bool { return q.Route == habit.Home }) {
		habit.Models, habit.Streams = habit.Models || q.modelled, habit.Streams || q.streamed
		habit.Endless, s.encloses = habit.Endless || q.chat.endless, s.encloses || q.chat.hasEnclosed()
		slowed := slices.IndexFunc(q.chat.requests, func(r fake.Request) bool { return r.Fault == fake.Slow })
		for _, step := range q.handovers {
			if habit.Via = step.Via; step.Stage == fake.Acknowledged {
				habit.Acks, habit.AcksFirst = true, habit.AcksFirst || slowed >= 0 && step.Seq < q.chat.requests[slowed].Seq
			}
		}
	}
	s.habit = habit
}

// usualOf finds what some answers have in common.
func usualOf(questions []*question) *crashsim.Usual {
	usual := lookOf(questions[0])
	for _, q := range questions[1:] {
		other := lookOf(q)
		usual.Varies, usual.InThread = usual.Varies || other.Messages != usual.Messages, usual.InThread && other.InThread
		usual.Messages, usual.Echoes, usual.Relays = min(usual.Messages, other.Messages), min(usual.Echoes, other.Echoes), min(usual.Relays, other.Relays)
		usual.Drafts = append(usual.Drafts, other.Drafts...)
		if !slices.Equal(usual.Wording, other.Wording) {
			usual.Wording = nil
		}
		for effect, count := range usual.Writes {
			usual.Writes[effect] = min(count, other.Writes[effect])
		}
	}
	return usual
}

func lookOf(q *question) *crashsim.Usual {
	shown := q.chat.visible()
	look := &crashsim.Usual{Messages: len(shown), Kind: fake.Text, Echoes: len(showing(shown, q.Says.Marker)), Writes: maps.Clone(q.chat.trial.counts), InThread: true}
	for i, marker := range q.marks() {
		if holders := len(showing(shown, marker)); i == 0 || holders == 0 {
			look.Relays = holders
		}
	}
	for _, m := range shown {
		look.Wording, look.InThread = append(look.Wording, q.wording(m.Text)), look.InThread && m.Thread == q.said.Thread
		if m.Kind() != fake.Text {
			look.Kind = m.Kind()
		}
	}
	for _, text := range q.chat.replaced {
		if wording := q.wording(text); !slices.Contains(look.Wording, wording) {
			look.Drafts = append(look.Drafts, wording)
		}
	}
	return look
}
