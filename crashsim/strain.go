package crashsim

import "time"

const (
	// A process that takes heavyStart to load is given cases by steps of windowStep.
	heavyStart = 500 * time.Millisecond
	windowStep = 16
	// heavyActive is reached only by one whose cases spend their time asleep.
	heavyActive = 256
)

// strain follows how hard a process works. More cases at a time make one that is always
// computing no faster, and only bring its own time-outs closer.
type strain struct {
	// recent is the share of the last second or so in which it computed.
	recent float64
	// granted is the share of a core that it has lately got, out of the time spent so far.
	granted float64
	spent   time.Duration
	// last is when it was last strained.
	last time.Time
	// window is how many cases it may run at a time.
	window int
}

func newStrain(most staffing) strain {
	if most.bySteps {
		return strain{window: windowStep}
	}
	return strain{window: most.active}
}

// sample is called at each tick of the watchdog.
func (s *strain) sample(p *process, active int, most staffing) {
	var usage Usage
	if watched, ok := p.Instance.(Watched); ok {
		usage = watched.Usage()
	}
	if s.recent *= 0.8; usage.Computing {
		s.recent += 0.2
	}
	s.granted, s.spent = 0.95*s.granted+0.05*min(float64(usage.Spent-s.spent)/float64(watchdogTick), 1), usage.Spent
	if s.strained() {
		s.last = time.Now()
	}
	switch {
	case !most.bySteps:
	case !usage.Computing && active >= s.window:
		s.window = min(s.window+windowStep, most.active)
	case s.strained():
		s.window = max(windowStep, min(s.window, active)-windowStep/4)
	}
}

// slowdown is how many times longer its work takes than on an idle machine.
func (s *strain) slowdown() time.Duration { return time.Duration(1 / max(s.granted, 0.1)) }

func (s *strain) strained() bool { return s.recent > 0.5 }
