package scenarios

import (
	"cmp"
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// A bot's waits are all real, so every trouble passes within seconds.
const botOutage = 2 * time.Second

var (
	firstPost = crashsim.Point{Request: fake.Post, Nth: 1}
	overtaken = slow.taking(time.Second)
	modelDown = fault{name: outage.name, Fault: outage.Fault, lasting: true}
)

// botHold outlasts the shortest deadline that a platform has for an acknowledgement.
func (o Options) botHold() time.Duration { return max(o.hold(), 3500*time.Millisecond) }

// reaches reports whether trouble at a point can befall the bot.
func (s botStory) reaches(at crashsim.Point) bool {
	return !s.enclosed || at.Request != fake.Post && at.Op != crashsim.OpFinal
}

// fault adds a case, and gives its plan, or nil if the fault does not suit the platform or the bot.
func (s botStory) fault(f fault, at crashsim.Point) *crashsim.Plan {
	// A bot that is not told how long to wait may rightly outwait any run.
	limits := f.Kind == fake.Throttle || f.refusal != nil && f.refusal.Class == fake.RateLimit
	if at.Op != crashsim.OpModel && !s.Profile.CanMeet(f.Kind) || limits && s.Profile.WaitUnstated || !s.reaches(at) {
		return nil
	}
	plan := s.add(f.name + "@" + at.String())
	plan.Faults = []crashsim.Fault{{Fault: f.Fault, At: at, Lasting: f.lasting}}
	return plan
}

func (s botStory) crash(name string, crash crashsim.Crash) *crashsim.Plan {
	if !s.reaches(crash.At) {
		return nil
	}
	plan := s.add(cmp.Or(name, "crash-"+crash.String()))
	plan.Crashes = []crashsim.Crash{crash}
	return plan
}

func (s botStory) crashesAround(at crashsim.Point) {
	s.crash("", crashsim.Crash{At: at})
	s.crash("", crashsim.Crash{At: at, After: true})
}

// resumed has the answer posted by a second attempt, and by a new process.
func (s botStory) resumed() {
	s.fault(shortLimit, firstPost)
	s.crash("", crashsim.Crash{At: firstPost})
}

// lookedUp leaves the bot to find out that its answer has landed, which differs from route to route.
func (s botStory) lookedUp() {
	s.fault(lostAnswer, firstPost)
	s.crash("", crashsim.Crash{At: firstPost, After: true})
}

// everyTrouble adds all that can befall one chat.
func (s botStory) everyTrouble(route crashsim.Route) {
	usual := s.habit.Answers[route]
	s.crashesAround(firstPost)
	if s.habit.Models {
		model := crashsim.Point{Op: crashsim.OpModel}
		s.crash("crash-at-model", crashsim.Crash{At: model})
		s.fault(hang.taking(s.botHold()), model)
		s.fault(modelDown, model)
	}
	var classes []fake.Class
	for _, f := range faultsOf(s.Options) {
		// A bot whose token is refused may well stop.
		if f.refusal == nil || f.refusal.Class != fake.Auth && (s.Thorough || !slices.Contains(classes, f.refusal.Class)) {
			s.fault(f, firstPost)
		}
		if f.refusal != nil {
			classes = append(classes, f.refusal.Class)
		}
	}
	s.fault(outage.taking(botOutage), firstPost)
	s.fault(hang.taking(s.botHold()), firstPost)
	if usual.Messages > 1 {
		s.fault(overtaken, firstPost)
	}
	for _, later := range []crashsim.Point{{Request: fake.Post, Nth: 2}, {Request: fake.Edit, Nth: 1}, {Request: fake.Delete, Nth: 1}} {
		if usual.Writes[later.Request] >= later.Nth {
			s.troublesAt(later)
		}
	}
}

func (s botStory) troublesAt(at crashsim.Point) {
	s.crashesAround(at)
	for _, f := range []fault{lostAnswer, lostRequest, shortLimit} {
		s.fault(f, at)
	}
}

// finalTroubles is for an answer that takes several writes.
func (s botStory) finalTroubles() {
	s.fault(overtaken, firstPost)
	s.fault(shortLimit, firstPost)
	s.troublesAt(crashsim.Point{Op: crashsim.OpFinal})
}

// accountTroubles adds what befalls the way by which all of a bot's messages come.
func (s botStory) accountTroubles(home crashsim.Route) {
	inbound, offer, ack := s.Profile.Inbound, crashsim.Point{Op: crashsim.OpOffer}, crashsim.Point{Op: crashsim.OpAck}
	if inbound.Redelivers {
		s.crash("", crashsim.Crash{At: offer, After: true})
		s.fault(lostRequest, offer)
	}
	if s.habit.Acks && inbound.Redelivers {
		s.crash("", crashsim.Crash{At: ack})
		s.fault(lostRequest, ack)
	}
	if s.habit.Acks {
		s.crash("", crashsim.Crash{At: ack, After: true})
	}
	// Only here is a post surely not on its way, so that no bot can have left it in doubt.
	if plan := s.fault(shortLimit, firstPost); plan != nil {
		refused := crashsim.Crash{At: crashsim.Point{Op: crashsim.OpRefusal}, After: true}
		plan.ID, plan.Crashes = plan.ID+"+crash-"+refused.String(), []crashsim.Crash{refused}
	}
	restart := s.crash("", crashsim.Crash{At: crashsim.Point{Op: crashsim.OpAnswer}, After: true})
	if home.Seat = 1; inbound.Redelivers {
		restart.Steps = append(restart.Steps, s.Ask(home))
	}
	if inbound.Repeats {
		s.add("repeat").Steps[0].Says.Repeated = true
	}
	receive := crashsim.Point{Op: crashsim.OpReceive}
	s.fault(refuse.taking(botOutage), receive)
	if s.habit.Via != fake.ViaWebhook {
		s.fault(outage.taking(botOutage), receive)
	}
}
