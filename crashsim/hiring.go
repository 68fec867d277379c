package crashsim

import (
	"context"
	"runtime"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// workersPerCore is reached only by an adapter that serves few accounts and
	// spends its time asleep.
	workersPerCore = 8
	hireTick       = 50 * time.Millisecond
)

// staffing is how the cases of a lane are spread over processes.
type staffing struct {
	// workers is how many a lane has before it turns sluggish.
	workers int
	// active is the most cases that run in a process at a time, and cohort that one kill ends.
	active, cohort int
	// bySteps says that a process starts with few cases, and gets more only while it waits.
	bySteps bool
}

// staffingFor spreads the cost of a restart over enough cases to hide it. A small cohort takes
// less memory and runs faster for that, but its kill waits for its slowest case, so it takes
// more than one to keep a core busy.
func staffingFor(start time.Duration) staffing {
	const least, most, perCase = 48, 1024, time.Millisecond
	cores := runtime.GOMAXPROCS(0)
	if start < perCase {
		return staffing{workers: 2 * cores, active: maxActive / 4, cohort: least}
	}
	usual := staffing{workers: cores, active: maxActive, cohort: min(least+int(start/perCase), most)}
	if start >= heavyStart {
		usual.active, usual.bySteps = heavyActive, true
	}
	return usual
}

func (r *Runner) startWorker(l *lane) {
	r.workers.Go(func() {
		server, err := fake.Listen(r.dialect, 0)
		if err == nil {
			w := &worker{runner: r, lane: l, server: server, active: map[*execution]bool{}, ended: make(chan lifeEnd, heavyActive)}
			err = w.run(r.ctx)
		}
		if err != nil {
			r.stop(err)
		}
	})
}

// hireWhenSluggish adds processes while those that there are only wait, so that
// an adapter's sleeps overlap even if it serves one account at a time.
func (r *Runner) hireWhenSluggish() {
	tick := time.NewTicker(hireTick)
	defer tick.Stop()
	for {
		select {
		case <-r.ctx.Done():
			return
		case <-tick.C:
		}
		for _, l := range []*lane{r.steady, r.crashing, r.alone} {
			if l.sluggish() && len(r.starting)+int(r.strained.Load()) < cap(r.starting) && l.hire(workersPerCore*runtime.GOMAXPROCS(0)) {
				r.startWorker(l)
			}
		}
	}
}

func (r *Runner) startProcess(ctx context.Context) (*process, error) {
	if spare := r.spare.Swap(nil); spare != nil {
		return spare, nil
	}
	r.starting <- struct{}{}
	defer func() { <-r.starting }()
	// It has started once, so a slow start now is the machine's doing.
	return startProcess(ctx, r.subject, 4*r.options.Patience)
}
