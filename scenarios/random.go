package scenarios

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// The bounds of a random plan.
const (
	mostSteps    = 4
	mostAccounts = 2
	mostFaults   = 3
	mostCrashes  = 2
)

const randomFamily = "random/"

// Schedules makes random plans, from what the adapter declares. It is safe for concurrent use.
type Schedules struct {
	seed  uint64
	plans *rapid.Generator[*crashsim.Plan]
}

// NewSchedules writes the content that its plans draw on.
func NewSchedules(options Options) *Schedules {
	return &Schedules{options.Seed, Plans(options)}
}

// ScheduleID is the id of the nth random case, counted from 1.
func ScheduleID(n int) string { return randomFamily + strconv.Itoa(n) }

// ScheduleNumber is the inverse of ScheduleID. It gives 0 for any other id.
func ScheduleNumber(id string) int {
	number, found := strings.CutPrefix(id, randomFamily)
	if n, err := strconv.Atoi(number); found && err == nil && n > 0 {
		return n
	}
	return 0
}

// Case draws the nth case. It is the same for the same seed, platform and capabilities.
func (s *Schedules) Case(n int) Case {
	// Each seed has a run of draws of its own.
	plan := s.plans.Example(int((s.seed<<32 + uint64(n)) & math.MaxInt))
	plan.ID = ScheduleID(n)
	return Case{Plan: plan, path: []int{math.MaxInt, n, 0, 0, 0, 0}}
}

// dice is what plans are drawn from.
type dice struct {
	*catalogue
	routes *rapid.Generator[*route]
	// contents holds each step's own, so that no two steps share a marker.
	contents  [mostSteps]*rapid.Generator[payloads]
	questions [mostSteps]*crashsim.Utterance
	modes     []lifecycle.LiveMode
	troubles  []fault
}

// Plans generates plans that mix several messages, accounts, faults and crashes.
func Plans(options Options) *rapid.Generator[*crashsim.Plan] {
	d := &dice{catalogue: &catalogue{Options: options}}
	d.routes = rapid.SampledFrom(slices.DeleteFunc(slices.Clone(routes), func(r *route) bool { return !d.offers(r.needs...) || !d.reaches(r.Route) }))
	for i := range mostSteps {
		var contents []payloads
		for _, s := range shapes {
			// The catalogue has tried each long shape. Here they would only cost time.
			if d.offers(s.needs...) && (!s.long && s.name != "at-limit" && s.name != "file" || s.name == "past-limit" && d.offers(Chunking)) {
				contents = append(contents, s.write(d.writer(s.name+strconv.Itoa(i))))
			}
		}
		contents = slices.DeleteFunc(contents, func(message payloads) bool { return !d.canSend(message) })
		d.contents[i], d.questions[i] = rapid.SampledFrom(contents), d.question(strconv.Itoa(i))
	}
	for mode, needs := range map[lifecycle.LiveMode][]*Capability{lifecycle.LivePartial: {Edit, Delete}, lifecycle.LiveNative: {NativeStream}} {
		if d.offers(needs...) {
			d.modes = append(d.modes, mode)
		}
	}
	slices.Sort(d.modes)
	d.troubles = wireFaultsOf(options.Profile)
	if i := slices.IndexFunc(d.troubles, func(f fault) bool { return f.Kind == fake.Throttle }); i >= 0 {
		d.troubles[i].Wait = time.Second
	}
	for _, refusal := range options.Profile.Refusals {
		d.troubles = append(d.troubles, nativeFault(refusal))
	}
	return rapid.Custom(d.plan)
}

func (c *catalogue) offers(needs ...*Capability) bool {
	return !slices.ContainsFunc(needs, func(need *Capability) bool { return !c.drives(need) || !need.Allowed(c.Profile) })
}

// even draws below n. Rapid's own integers lean to the small, which would starve the rest.
func even(t *rapid.T, n int, label string) int {
	return int(anyBits.Draw(t, label) * 0x9E3779B97F4A7C15 >> 33 % uint64(n))
}

var anyBits = rapid.Uint64Min(1 << 8)

func (d *dice) plan(t *rapid.T) *crashsim.Plan {
	plan := &crashsim.Plan{Tentative: true}
	accounts := min(mostAccounts, cmp.Or(d.Adapter.MaxAccounts, mostAccounts))
	points := make([]crashsim.Point, 0, 64)
	for i := range 1 + even(t, mostSteps, "steps") {
		step := crashsim.Step{
			Do: crashsim.Send, Account: even(t, accounts, "account"), Route: d.routes.Draw(t, "route").Route,
			Payloads: d.contents[i].Draw(t, "content"), WithNext: even(t, 2, "with next") == 0,
		}
		if len(d.modes) > 0 && even(t, 5, "live") == 0 {
			step = asLive(step, crashsim.Live{Mode: d.modes[even(t, len(d.modes), "mode")], Cancelled: even(t, 8, "cancelled") == 0})
		}
		if d.offers(Receive) && step.Route.Reply != crashsim.ReplyToDeleted && even(t, 8, "answers") == 0 {
			step.Do, step.Says, plan.Listens, plan.AllowBots = crashsim.Hear, d.questions[i], true, lifecycle.BotsOn
		}
		plan.Steps, points = append(plan.Steps, step), addLikelyPoints(points, i, step)
	}
	if plan.Listens && d.Profile.Inbound.OneReader {
		for i := range plan.Steps {
			plan.Steps[i].Account = 0
		}
	}
	for range even(t, mostFaults+1, "faults") {
		at, f := points[even(t, len(points), "point")], d.troubles[even(t, len(d.troubles), "fault")]
		if at.Op == crashsim.OpOffer || at.Op == crashsim.OpAck {
			plan.Faults = append(plan.Faults, crashsim.Fault{Fault: lostRequest.Fault, At: at})
		} else if at.Request != "" && f.fits(at.Request) {
			plan.Faults = append(plan.Faults, crashsim.Fault{Fault: f.Fault, At: at, Lasting: f.lasting})
		}
	}
	for range even(t, mostCrashes+1, "crashes") {
		plan.Crashes = append(plan.Crashes, crashsim.Crash{At: points[even(t, len(points), "point")], After: even(t, 2, "after") == 0})
	}
	return plan
}

// addLikelyPoints guesses at the points that a step will pass, with the requests twice over.
func addLikelyPoints(points []crashsim.Point, i int, step crashsim.Step) []crashsim.Point {
	add := func(place crashsim.Place, attempt int, op crashsim.Op, request fake.Effect) {
		place.Step = i
		point := crashsim.Point{Place: place, Attempt: attempt, Op: op, Request: request}
		if request != "" {
			point.Nth = 1
			points = append(points, point)
		}
		points = append(points, point)
	}
	var whole crashsim.Place
	add(whole, 0, crashsim.OpMarkCommitting, "")
	add(whole, 2, crashsim.OpSend, fake.Post)
	add(whole, 1, crashsim.OpReconcile, fake.Lookup)
	for unit := range step.Payloads {
		add(crashsim.Place{Unit: unit}, 1, crashsim.OpSend, fake.Post)
		add(crashsim.Place{Unit: unit}, 1, crashsim.OpSend, fake.Post)
		add(crashsim.Place{Unit: unit}, 1, crashsim.OpMarkSending, "")
	}
	if step.Live != nil {
		ops := []crashsim.Op{crashsim.OpSend, crashsim.OpEdit, crashsim.OpEdit, crashsim.OpDelete}
		if step.Live.Mode == lifecycle.LiveNative {
			ops = []crashsim.Op{crashsim.OpBeginStream, crashsim.OpUpdateStream, crashsim.OpFinalizeStream, crashsim.OpCancelStream}
		}
		add(crashsim.Place{Preview: 1, Unit: 1}, 1, ops[0], fake.Post)
		add(crashsim.Place{Preview: 1, Unit: 1}, 0, ops[1], fake.Edit)
		add(whole, 1, ops[2], fake.Edit)
		add(crashsim.Place{Preview: 1}, 0, ops[3], fake.Delete)
		add(whole, 0, crashsim.OpStoreFinal, "")
	}
	if step.Do == crashsim.Hear {
		for _, stage := range handoverStages {
			add(whole, 0, stage, "")
		}
	}
	return points
}
