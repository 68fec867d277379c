package crashsim

import (
	"context"
	"time"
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
	return last.Err != nil && x.current.requests == 0 && !x.current.troubled && len(x.faults) < len(x.plan.Faults)
}
