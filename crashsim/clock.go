package crashsim

import (
	"context"
	"errors"
	"time"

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
	x.attend()
	if !x.adapterHoldsBack(d) {
		x.stage.world.Skip(d)
		return
	}
	x.realSleep += d
	x.asleep.Store(true)
	defer x.asleep.Store(false)
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// adapterHoldsBack reports whether the last call, after some fault, failed without
// asking the platform. Such an adapter keeps a wait on its own clock, which
// cannot be skipped.
func (x *execution) adapterHoldsBack(d time.Duration) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	last := x.last
	// A stream may be refused without asking, where the platform allows none.
	if last.open == nil || last.open.Op == OpBeginStream || last.requests > 0 || last.troubled || len(x.fired.Faults) == 0 {
		return false
	}
	// No wait brings a method that is not there.
	failed := last.open.Err != nil && !errors.Is(last.open.Err, errors.ErrUnsupported)
	if !failed && (last.open.Finding != lifecycle.Unresolved || time.Now().After(x.limitedUntil)) || x.realSleep+d > maxRealSleep {
		return false
	}
	x.progressAt = time.Now().Add(d)
	return true
}
