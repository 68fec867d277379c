package botsim

import (
	"errors"
	"slices"

	"github.com/conform/conform/crashsim"
)

// seat deals jobs out to sittings.
func (r *Runner) seat(jobs []job) {
	var steady, crashing, alone []job
	for _, j := range jobs {
		switch crashes := len(j.plan.Crashes) > 0; {
		case j.plan.Alone || r.unshared.Load() || crashes && r.oneCrash.Load() || !keepsToItsChats(j.plan, r.profile):
			alone = append(alone, j)
		case crashes:
			crashing = append(crashing, j)
		default:
			steady = append(steady, j)
		}
	}
	// A bot that takes one message at a time sleeps through each plan's trouble in turn.
	share := leastShare + int(r.startTime/startPerPlan)
	hands := make([][]job, (len(steady)+share-1)/share)
	for i, j := range steady {
		hands[i%len(hands)] = append(hands[i%len(hands)], j)
	}
	for _, hand := range slices.Concat(hands, slices.Collect(slices.Chunk(crashing, mostSittings)), slices.Collect(slices.Chunk(alone, 1))) {
		r.sittings.Go(func() { r.sit(hand, 1) })
	}
}

func (r *Runner) sit(jobs []job, try int) {
	solo := r.solo.Load()
	release := r.takeSeat(solo)
	if !solo && r.solo.Load() {
		release()
		r.sit(jobs, try)
		return
	}
	s := newSitting(r.ctx, r, jobs)
	s.hold()
	s.close()
	release()

	switch _, failedStart := errors.AsType[*crashsim.StartError](s.err); {
	case r.ctx.Err() != nil:
	case failedStart && !solo:
		// It started once, so it may be a copy that holds its port or its lock.
		r.solo.CompareAndSwap(false, try == startTries)
		r.sit(jobs, try+1)
	case s.err != nil:
		r.stop(s.err)
	default:
		r.deliver(s)
	}
}

func (r *Runner) takeSeat(solo bool) (release func()) {
	if solo {
		r.dismissControl()
		r.floor.Lock()
		return r.floor.Unlock
	}
	r.seats <- struct{}{}
	r.floor.RLock()
	return func() { r.floor.RUnlock(); <-r.seats }
}

// deliver ends each plan of a sitting, or has it run alone if the others may have got in its way.
func (r *Runner) deliver(s *sitting) {
	for _, t := range s.trials {
		crashMissed := len(t.plan.Crashes) > 0 && !t.crashed && !t.spared
		if len(s.trials) > 1 && (s.ending != crashsim.Settled || crashMissed) {
			r.oneCrash.CompareAndSwap(false, crashMissed)
			r.sittings.Go(func() { r.sit([]job{t.job}, 1) })
		} else {
			t.done(s.historyOf(t))
		}
	}
}
