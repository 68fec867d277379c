package listen

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/conform/conform/lifecycle"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 30 * time.Second
)

// ErrForGood is wrapped by the error of a round that no other can mend, such as a ban.
var ErrForGood = errors.New("the platform has refused the bot for good")

// Loop calls round again and again in the background, until ctx ends, stop is called, or
// a round gives [ErrForGood], which is logged.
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
			} else if errors.Is(err, ErrForGood) {
				slog.Error("no more events will be taken", "cause", err)
				return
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
