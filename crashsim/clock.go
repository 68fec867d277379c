package crashsim

import (
	"context"
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// maxRealSleep bounds the waits that one case really sits out.
const maxRealSleep = 10 * time.Second

// skippingClock is the engine's clock: the world's, with every wait skipped.
type skippingClock struct{ x *execution }

func (c skippingClock) Now() time.Time { return c.x.stage.world.Now() }

func (c skippingClock) Sleep(ctx context.Context, d time.Duration) {
	x := c.x
	x.note("engine", "waits "+d.Round(100*time.Millisecond).String())
	if !x.adapterHoldsBack() || x.realSleep+d > maxRealSleep {
		x.stage.world.Skip(d)
		return
	}
	x.realSleep += d
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// adapterHoldsBack reports whether the last call, after some fault, failed without
// asking the platform. Such an adapter keeps a wait on its own clock, which
// cannot be skipped.
func (x *execution) adapterHoldsBack() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	last := x.history.Calls[len(x.history.Calls)-1]
	if last.Op == OpBeginStream {
		// It may refuse without asking, where the platform allows no stream.
		return false
	}
	limited := slices.ContainsFunc(x.plan.Faults, func(f Fault) bool { return f.Kind == fake.Throttle })
	failed := last.Err != nil || limited && last.Finding == lifecycle.Unresolved
	return failed && x.current.requests == 0 && !x.current.troubled && len(x.fired.Faults) > 0
}
