package listen

import (
	"context"
	"errors"
	"time"

	"github.com/conform/conform/lifecycle"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 30 * time.Second
)

// Loop calls round again and again in the background, until ctx ends or stop is called.
// After an error it pauses, for longer each time, and never for less than a
// *lifecycle.Failure asks. Stop returns once round has.
func Loop(ctx context.Context, round func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for pause := firstPause; ctx.Err() == nil; {
			began := time.Now()
			err := round(ctx)
			// A socket that breaks after a long life is no failure to connect.
			if err == nil || time.Since(began) > longestPause {
				pause = firstPause
			}
			if err == nil {
				continue
			}
			wait := pause
			if failure, ok := errors.AsType[*lifecycle.Failure](err); ok {
				wait = max(wait, time.Duration(failure.RetryAfterMs)*time.Millisecond)
			}
			select {
			case <-time.After(wait):
			case <-ctx.Done():
			}
			pause = min(2*pause, longestPause)
		}
	}()
	return func() { cancel(); <-done }
}
