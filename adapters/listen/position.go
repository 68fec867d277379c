package listen

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/conform/conform/adapters/state"
	"github.com/conform/conform/lifecycle"
)

const (
	positionName = "position"
	// firstSessionWait bounds how long an Open waits for a gateway that is slow.
	firstSessionWait = 5 * time.Second
)

// Position is where in its events an account is. It outlives a restart. One goroutine may
// save it while others read it.
type Position[At any] struct {
	account lifecycle.Account
	at      atomic.Pointer[At]
	// settle lets Resume return.
	settle  func()
	settled chan struct{}
}

// OpenPosition starts at what was last saved, or at the zero value.
func OpenPosition[At any](account lifecycle.Account) (*Position[At], error) {
	at, err := state.Load[At](account, positionName)
	if err != nil {
		return nil, fmt.Errorf("reading the position among the events: %w", err)
	}
	p := &Position[At]{account: account, settled: make(chan struct{})}
	p.settle = sync.OnceFunc(func() { close(p.settled) })
	p.at.Store(&at)
	return p, nil
}

// At is what was last saved.
func (p *Position[At]) At() At { return *p.at.Load() }

// Save moves the position, unless it cannot be stored. Save only one whose events the engine
// has answered.
func (p *Position[At]) Save(at At) error {
	if err := state.Save(p.account, positionName, at); err != nil {
		return err
	}
	p.at.Store(&at)
	p.settle()
	return nil
}

// Resume is [Loop] for a gateway whose new sessions replay nothing. From the zero position it
// returns only once one is saved or a round has ended, since a crash before that would lose
// what is written.
func Resume[At comparable](ctx context.Context, position *Position[At], round func(context.Context) error) (stop func()) {
	var none At
	first := position.At() == none
	stop = Loop(ctx, func(ctx context.Context) error {
		defer position.settle()
		return round(ctx)
	})
	if first {
		select {
		case <-position.settled:
		case <-ctx.Done():
		case <-time.After(firstSessionWait):
		}
	}
	return stop
}
