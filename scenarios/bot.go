package scenarios

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// DefaultPrompt is what a whole bot is asked. MarkerPlace stands for the question's marker.
const (
	MarkerPlace   = "{marker}"
	DefaultPrompt = "hello " + MarkerPlace
)

// Asker writes the questions for a whole bot, and what its model is to answer.
type Asker struct {
	prompt string
	mu     sync.Mutex
	writer *writer
}

// NewAsker takes a prompt, which may be empty.
func NewAsker(options Options, prompt string) *Asker {
	return &Asker{prompt: cmp.Or(prompt, DefaultPrompt), writer: (&catalogue{Options: options}).writer("bot")}
}

// Ask gives a question with a short answer. It is safe for concurrent use.
func (a *Asker) Ask(route crashsim.Route) crashsim.Step { return a.ask(route, 0) }

// ask gives a question whose answer has that length, or a short one for 0.
func (a *Asker) ask(route crashsim.Route, length int) crashsim.Step {
	a.mu.Lock()
	defer a.mu.Unlock()
	w, says := a.writer, &crashsim.Utterance{Text: a.prompt}
	// A mention would stand before a command, and spoil it.
	inbound, isCommand := w.profile.Inbound, strings.ContainsAny(a.prompt[:1], "/!")
	says.Mentions = route.Chat != fake.Direct && !inbound.NoMentions && (inbound.MentionsOnly || !isCommand)
	step := crashsim.Step{Do: crashsim.Hear, Route: route, Says: says}
	if !strings.Contains(a.prompt, MarkerPlace) {
		return step
	}
	says.Marker = w.marker()
	says.Text = strings.ReplaceAll(a.prompt, MarkerPlace, says.Marker)
	text := w.short()
	if length > 0 {
		text = w.fill(length, " ", sentence)
	}
	shows := slices.Collect(Markers(text))
	step.Payloads = payloads{{Text: strings.Replace(text, " ", " "+says.Marker+" ", 1), Shows: shows}}
	return step
}

// botCatalogue gathers the cases for one bot. Its habit shows every point, so all are known at once.
type botCatalogue struct {
	Options
	*Asker
	habit *crashsim.Habit
	cases []Case
}

// botStory is a story, and a way to write it anew: no two chats may share a marker.
type botStory struct {
	*botCatalogue
	stem     string
	write    func() []crashsim.Step
	position int
	// enclosed says that the bot makes no request to post the answer, which is in its response to a push.
	enclosed bool
}

var botRoutes = []struct {
	name string
	crashsim.Route
}{
	{"direct", crashsim.Route{Chat: fake.Direct}},
	{"room", crashsim.Route{Chat: fake.Group}},
	{"thread", crashsim.Route{Chat: fake.Forum, InThread: true}},
}

// BotCases lists the cases for a whole bot with that habit.
func BotCases(options Options, asker *Asker, habit *crashsim.Habit) []Case {
	c := &botCatalogue{Options: options, Asker: asker, habit: habit}
	for _, r := range botRoutes {
		if habit.Answers[r.Route] == nil || habit.Endless && r.Route != habit.Home {
			continue
		}
		short := c.story("bot/short/"+r.name, func() []crashsim.Step { return []crashsim.Step{c.Ask(r.Route)} })
		switch {
		case habit.Endless:
		case r.Route == habit.Home:
			short.everyTrouble(r.Route)
			short.accountTroubles(r.Route)
			c.furtherStories(r.name, r.Route)
		case options.Thorough:
			short.everyTrouble(r.Route)
		default:
			short.resumed()
			short.lookedUp()
		}
	}
	return c.cases
}

func (c *botCatalogue) furtherStories(name string, home crashsim.Route) {
	const crowd, thinking, streaming = 5, 200 * time.Millisecond, 2400 * time.Millisecond
	usual, limit := c.habit.Answers[home], c.Profile.TextLimit
	if usual.Relays > 0 {
		long := c.story("bot/long/"+name, func() []crashsim.Step { return []crashsim.Step{c.ask(home, max(limit*23/10, 4*minLimit))} })
		// A response holds only one of its messages.
		long.enclosed = false
		long.finalTroubles()
	}
	if usual.Relays > 0 && c.habit.Streams {
		streamed := c.story("bot/streamed/"+name, func() []crashsim.Step {
			step := c.ask(home, min(6*minLimit, limit/2))
			step.Says.Think = streaming
			return []crashsim.Step{step}
		})
		streamed.crash("crash-mid-stream", crashsim.Crash{At: crashsim.Point{Op: crashsim.OpStream}})
		streamed.finalTroubles()
	}

	several := func(count, seats int) func() []crashsim.Step {
		return func() (steps []crashsim.Step) {
			for i := range count {
				step := c.Ask(home)
				step.Route.Seat, step.Says.Think, step.WithNext = i%seats, thinking, true
				steps = append(steps, step)
			}
			return steps
		}
	}
	many := c.story("bot-crowd/short/"+name, several(crowd, crowd))
	many.resumed()
	if usual.Relays+usual.Echoes > 0 {
		burst := c.story("bot-burst/short/"+name, several(3, 1))
		burst.write = func() []crashsim.Step { return []crashsim.Step{c.Ask(home), c.Ask(home), c.Ask(home)} }
		burst.fault(overtaken, firstPost)
	}
	if room := (crashsim.Route{Chat: fake.Group}); c.habit.Answers[room] != nil && !c.Profile.Inbound.BotsUnheard {
		c.story("bot-pair/short/room", func() []crashsim.Step {
			step := c.Ask(room)
			step.Account = 1
			return []crashsim.Step{step}
		})
	}
}

// story adds a story's clean case.
func (c *botCatalogue) story(stem string, write func() []crashsim.Step) botStory {
	steps := write()
	enclosed := c.habit.Via == fake.ViaWebhook && c.habit.Answers[steps[0].Route].Writes[fake.Post] == 0
	story := botStory{c, stem, write, len(c.cases), enclosed}
	c.cases = append(c.cases, Case{Plan: &crashsim.Plan{ID: stem + clean, Steps: steps, Listens: true}, path: Position{story.position}})
	return story
}

func (s botStory) add(trouble string) *crashsim.Plan {
	plan := &crashsim.Plan{ID: s.stem + "/" + trouble, Steps: s.write(), Listens: true}
	s.cases = append(s.cases, Case{Plan: plan, path: Position{s.position, len(s.cases)}})
	return plan
}
