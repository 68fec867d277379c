package listen

import (
	"context"
	"sync"
	"time"
)

// firstSessionWait bounds how long an Open waits for a gateway that is slow.
const firstSessionWait = 5 * time.Second

// FirstSession lets an Open wait until its first session is stored, or the first try has failed.
// Until then a crash would lose what is written, where a new session replays nothing.
func FirstSession() (settle func(), wait func(context.Context)) {
	settled := make(chan struct{})
	return sync.OnceFunc(func() { close(settled) }), func(ctx context.Context) {
		select {
		case <-settled:
		case <-ctx.Done():
		case <-time.After(firstSessionWait):
		}
	}
}
