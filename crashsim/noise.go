package crashsim

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/conform/conform/lifecycle"
)

// A process is cut off if it writes more than this between two answers.
const (
	maxLogLines  = 250_000
	maxLogBytes  = 256 << 20
	maxMalformed = 10_000
)

// noise counts what a process has written since it last answered a call.
type noise struct {
	lines, bytes, malformed atomic.Int64
	// flood ends, with the reason, once that is too much.
	flood  context.Context
	cutOff context.CancelCauseFunc
}

func newNoise() *noise {
	n := &noise{}
	n.flood, n.cutOff = context.WithCancelCause(context.Background())
	return n
}

func (n *noise) logged(line string) {
	if (n.lines.Add(1) > maxLogLines || n.bytes.Add(int64(len(line))) > maxLogBytes) && n.flood.Err() == nil {
		n.cutOff(fmt.Errorf("%w: it logged over %d lines or %d MiB between two answers. Look for a loop that prints",
			lifecycle.ErrPastLimit, maxLogLines, maxLogBytes>>20))
	}
}

func (n *noise) sawMalformed() {
	if n.malformed.Add(1) == maxMalformed+1 {
		n.cutOff(fmt.Errorf("%w: it wrote over %d malformed lines between two answers. Look for a loop that writes them",
			lifecycle.ErrPastLimit, maxMalformed))
	}
}

func (n *noise) answered() {
	n.lines.Store(0)
	n.bytes.Store(0)
	n.malformed.Store(0)
}

// maxPollsASecond is far more than a client makes that waits for events, or pauses between polls.
const maxPollsASecond = 200

// pollRate counts a case's polls for a second at a time, while they bring nothing that its plan has said.
type pollRate struct {
	since time.Time
	count int
}

// tooMany counts one more.
func (r *pollRate) tooMany() bool {
	if time.Since(r.since) > time.Second {
		*r = pollRate{since: time.Now()}
	}
	r.count++
	return r.count > maxPollsASecond
}
