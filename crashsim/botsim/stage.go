package botsim

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/model"
)

// chat is one chat of a sitting, as the world has told of it.
type chat struct {
	id, thread string
	kind       fake.ChatKind
	// trial is nil in the chat of a greeting.
	trial     *trial
	questions []*question
	// posts holds the bots' messages as they now stand, and replaced their earlier texts.
	posts    []*fake.Message
	replaced []string
	requests []fake.Request
	// endless says that it has had more than any answer takes, and takes no more.
	endless bool
}

// question is a step of a plan, or a greeting.
type question struct {
	crashsim.Step
	chat *chat
	// label is its place in the sitting, from 1. said is nil until it is asked.
	label               int
	said                *crashsim.Said
	askedAt, answeredAt time.Time
	handovers           []fake.Handover
	repeated            bool
	// modelled says that the model has answered it, and streamed how.
	modelled, streamed bool
}

// open sets the stage, starts the bot, and has it answer a greeting on one of the routes.
func (s *sitting) open(greetOn ...crashsim.Route) {
	if s.err = cmp.Or(s.ctx.Err(), s.setStage(greetOn)); s.err != nil {
		return
	}
	for _, c := range s.copies {
		if err := s.start(c); err != nil {
			s.err = cmp.Or(s.err, s.startError(err))
			return
		}
	}
	if !s.greet(s.opening, s.Patience) && s.err == nil {
		s.err = s.startError(s.unanswered())
	}
	s.greeted = true
}

// setStage makes every chat before the bot can ask which there are.
func (s *sitting) setStage(greetOn []crashsim.Route) (err error) {
	if s.server, err = fake.Listen(s.Dialect, 0); err != nil {
		return err
	}
	s.world = s.server.NewWorld()
	if err := cmp.Or(s.world.Plug(), s.serveModel()); err != nil {
		return err
	}
	for range s.trials[0].plan.Accounts() {
		c, err := newCopy(s)
		if err != nil {
			return err
		}
		s.copies = append(s.copies, c)
	}
	for _, route := range greetOn {
		s.opening = append(s.opening, s.addQuestion(s.Ask(route), s.addChat(route, nil)))
	}
	s.closing = []*question{s.addQuestion(s.Ask(greetOn[0]), s.addChat(greetOn[0], nil))}
	for _, t := range s.trials {
		chats := map[crashsim.Route]*chat{}
		for _, step := range t.plan.Steps {
			if chats[step.Route] == nil {
				chats[step.Route] = s.addChat(step.Route, t)
			}
			t.questions = append(t.questions, s.addQuestion(step, chats[step.Route]))
		}
	}
	s.server.WatchStrangers(s.sawStranger)
	s.world.Watch(watcher{s})
	s.world.Foresee(s.meetRequest)
	s.world.InterceptHandovers(s.meetHandover)
	return nil
}

func (s *sitting) serveModel() error {
	socket, err := new(net.ListenConfig).Listen(s.ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("cannot listen for the model: %w", err)
	}
	s.model, s.modelAddress = &http.Server{Handler: model.Handler(s.think), ReadHeaderTimeout: time.Minute}, socket.Addr().String()
	go func() { _ = s.model.Serve(socket) }()
	return nil
}

func (s *sitting) addChat(route crashsim.Route, t *trial) *chat {
	c := &chat{kind: s.profile.ChatFor(route.Chat), trial: t}
	c.id = s.world.AddChat(c.kind)
	if route.InThread {
		// A bot is not told of what it wrote before it first listened, so this gets no answer.
		c.thread = s.world.Say(fake.Message{Chat: c.id, Text: "Orders", OpensThread: true, FromBot: true, Sender: s.copies[0].account.UserID})
	}
	if s.chats[c.id] = c; t != nil {
		t.chats = append(t.chats, c)
	}
	return c
}

func (s *sitting) addQuestion(step crashsim.Step, c *chat) *question {
	q := &question{Step: step, chat: c, label: len(s.questions) + 1}
	s.questions, c.questions = append(s.questions, q), append(c.questions, q)
	return q
}

// ask has the human write a question.
func (s *sitting) ask(q *question) {
	message := fake.Message{Chat: q.chat.id, Thread: q.chat.thread, Text: q.Says.Text, Label: q.label}
	if q.Says.Mentions {
		for _, c := range s.copies {
			message.Mentions = append(message.Mentions, c.account.UserID)
		}
	}
	said := &crashsim.Said{Moment: s.world.Mark(), ChatKind: q.chat.kind}
	s.mu.Lock()
	if q.said == nil {
		q.askedAt = time.Now()
		s.stir(0)
	}
	q.said = said
	s.mu.Unlock()
	s.world.Say(message)
}

// greet reports whether the bot answers any of the greetings. It repeats them, since a bot may
// drop what comes as it starts, and a platform what comes while the bot is away.
func (s *sitting) greet(greetings []*question, silence time.Duration) bool {
	answered := func() bool {
		return slices.ContainsFunc(greetings, func(q *question) bool { return len(q.chat.posts) > 0 })
	}
	for wait := time.Second + 3*s.latency; s.goesOn() && wait < longestWatch*s.Patience; wait *= 2 {
		for _, q := range greetings {
			s.ask(q)
		}
		// One that is still loading what its first answer takes would only get a queue of them.
		heard, again := false, time.Now().Add(wait+s.startTime)
		inTime := s.watch(func() bool {
			if heard = answered(); s.copies[0].working() {
				s.stir(0)
			}
			return heard || time.Since(s.activeAt) > wait || time.Now().After(again)
		}, silence)
		if heard || !inTime {
			return heard
		}
	}
	return false
}

// close ends the bot, and then the world.
func (s *sitting) close() {
	for _, c := range s.copies {
		c.close()
	}
	if s.model != nil {
		_ = s.model.Close()
	}
	if s.server != nil {
		s.world.Close()
		s.server.CutConnections()
		s.server.Close()
	}
}
