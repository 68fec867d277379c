package lifecycle

import (
	"slices"
	"sync"
)

// Watermark is a polling position that never passes an event which is not yet safe, even
// when later ones finish first. It is safe for concurrent use.
type Watermark[Position any] struct {
	mu   sync.Mutex
	open []*mark[Position]
}

type mark[Position any] struct {
	position Position
	safe     bool
}

// Hold adds an event, in the platform's order, with the position that passes it. Call the
// function that it returns once the event is safe. If that moves the watermark, advance is
// given the new position; no two calls of advance overlap.
func (w *Watermark[Position]) Hold(position Position, advance func(Position)) (safe func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	held := &mark[Position]{position: position}
	w.open = append(w.open, held)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		held.safe = true
		passed := slices.IndexFunc(w.open, func(m *mark[Position]) bool { return !m.safe })
		if passed < 0 {
			passed = len(w.open)
		}
		if passed > 0 {
			advance(w.open[passed-1].position)
			w.open = w.open[passed:]
		}
	}
}
