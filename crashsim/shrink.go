package crashsim

import (
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
)

// Simpler lists the plans that are one step simpler than this one, the boldest first. To
// shrink a failure, take the first that still shows it, until none does.
func (p *Plan) Simpler(profile *fake.Profile) (plans []*Plan) {
	try := func(change func(*Plan)) {
		next := *p
		next.Steps, next.Faults, next.Crashes = slices.Clone(p.Steps), slices.Clone(p.Faults), slices.Clone(p.Crashes)
		if change(&next); len(next.Steps) > 0 && next.Check(profile) == nil {
			plans = append(plans, &next)
		}
	}
	for i := range p.Steps {
		try(func(next *Plan) { next.dropStep(i) })
	}
	for i := range p.Crashes {
		try(func(next *Plan) { next.Crashes = slices.Delete(next.Crashes, i, i+1) })
	}
	for i := range p.Faults {
		try(func(next *Plan) { next.Faults = slices.Delete(next.Faults, i, i+1) })
	}
	if p.Listens {
		try(func(next *Plan) { next.Listens, next.AllowBots = false, "" })
	}
	for i, step := range p.Steps {
		for _, change := range simplerSteps(step) {
			try(func(next *Plan) { change(&next.Steps[i]) })
		}
		if len(step.Payloads) > 1 {
			try(func(next *Plan) { next.dropFirstPayload(i) })
		}
	}
	return plans
}

func simplerSteps(s Step) (changes []func(*Step)) {
	when := func(applies bool, change func(*Step)) {
		if applies {
			changes = append(changes, change)
		}
	}
	direct := Route{Chat: fake.Direct}
	when(s.Do == Hear && s.Sends(), func(s *Step) { s.Do, s.Says = Send, nil })
	when(s.Live != nil, func(s *Step) { s.Live = nil })
	when(s.WithNext, func(s *Step) { s.WithNext = false })
	when(s.Account > 0, func(s *Step) { s.Account = 0 })
	when(s.Do != Restart && s.Route != direct, func(s *Step) { s.Route = direct })
	when(s.Route.Silent, func(s *Step) { s.Route.Silent = false })
	when(s.Route.Reply != NoReply, func(s *Step) { s.Route.Reply = NoReply })
	when(len(s.Payloads) > 1, func(s *Step) { s.Payloads = s.Payloads[:len(s.Payloads)-1] })
	return changes
}

// movePoints keeps the trouble for which move reports true, where it has put it.
func (p *Plan) movePoints(move func(*Point) bool) {
	faults, crashes := p.Faults[:0], p.Crashes[:0]
	for _, fault := range p.Faults {
		if move(&fault.At) {
			faults = append(faults, fault)
		}
	}
	for _, crash := range p.Crashes {
		if move(&crash.At) {
			crashes = append(crashes, crash)
		}
	}
	p.Faults, p.Crashes = faults, crashes
}

func (p *Plan) dropStep(i int) {
	if i > 0 {
		p.Steps[i-1].WithNext = p.Steps[i-1].WithNext && p.Steps[i].WithNext
	}
	p.Steps = slices.Delete(p.Steps, i, i+1)
	for j := range p.Steps {
		if p.Steps[j].Of > i {
			p.Steps[j].Of--
		}
	}
	p.movePoints(func(at *Point) bool {
		kept := at.Step != i
		if at.Step > i {
			at.Step--
		}
		return kept
	})
}

func (p *Plan) dropFirstPayload(i int) {
	p.Steps[i].Payloads = p.Steps[i].Payloads[1:]
	p.movePoints(func(at *Point) bool {
		if at.Step == i && at.Preview == 0 && at.Unit > 0 {
			at.Unit--
		}
		return true
	})
}
