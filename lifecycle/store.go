package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Store keeps intents across a restart. It must be safe for concurrent use, and
// only one engine may use it at a time.
type Store interface {
	// Put replaces the intent that has the same ID.
	Put(intent Intent, sync Sync) error
	Get(id string) (intent Intent, found bool, err error)
	// Unfinished lists the intents that are not Finished, in order of Sequence.
	Unfinished() ([]Intent, error)
}

// ErrStore is wrapped by every error that comes from the store.
var ErrStore = errors.New("the store failed")

func storeError(doing string, err error) error { return fmt.Errorf("%s: %w: %w", doing, ErrStore, err) }

// Sync says whether a write must be on disk when Put returns.
type Sync bool

// A crash may lose an Unsynced write, unless a Synced one has followed it.
const (
	Synced   Sync = true
	Unsynced Sync = false
)

// Clock is the engine's time. A simulation skips its waits.
type Clock interface {
	Now() time.Time
	// Sleep returns once d has passed or ctx is done.
	Sleep(ctx context.Context, d time.Duration)
}

type realClock struct{}

func (realClock) Now() time.Time { return time.Now() }

func (realClock) Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
