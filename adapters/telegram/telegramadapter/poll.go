package telegramadapter

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/conform/conform/lifecycle"
)

// heldPause spaces the polls while the offset is held, since each then returns at once.
// Telegram gives just one update for an offset that is repeated sooner.
const heldPause = 550 * time.Millisecond

// poller passes updates on in order for each chat, and side by side across chats.
type poller struct {
	*adapter
	watermark lifecycle.Watermark[int64]
	// offset passes the updates that are safe, and next those that have been taken.
	offset atomic.Int64
	next   int64
	moved  chan struct{}
	// lanes holds, for each chat, what is closed once its latest update is safe.
	lanes   map[string]chan struct{}
	passing sync.WaitGroup
}

// poll stores no offset: Telegram starts at the first update that none has confirmed.
func (a *adapter) poll(ctx context.Context) error {
	p := &poller{adapter: a, moved: make(chan struct{}, 1), lanes: map[string]chan struct{}{}}
	a.OnClose(p.passing.Wait)
	a.Loop(ctx, p.round)
	return nil
}

func (p *poller) round(ctx context.Context) error {
	self, err := p.identify(ctx)
	if err != nil {
		return err
	}
	offset := p.offset.Load()
	updates, err := p.getUpdates(ctx, offset)
	if err != nil {
		return err
	}
	// With nothing held every update is new, even if the ids have started afresh.
	idle := offset == p.next
	if idle {
		clear(p.lanes)
	}
	for _, u := range updates {
		if idle || u.id >= p.next {
			p.next = u.id + 1
			p.take(ctx, normalize(u.body, self))
		}
	}
	for pause := time.After(heldPause); p.offset.Load() == offset && offset != p.next; {
		select {
		case <-p.moved:
		case <-pause:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (p *poller) take(ctx context.Context, event lifecycle.Event) {
	safe := p.watermark.Hold(p.next, p.advance)
	chat := event.Message.Target.ID
	earlier, done := p.lanes[chat], make(chan struct{})
	p.lanes[chat] = done
	p.passing.Go(func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		if p.insist(ctx, event) {
			safe()
		}
	})
}

// insist passes an event on until it is answered, or ctx ends.
func (p *poller) insist(ctx context.Context, event lifecycle.Event) (answered bool) {
	for ctx.Err() == nil {
		if p.pass(ctx, event) == nil {
			return true
		}
		select {
		case <-time.After(heldPause):
		case <-ctx.Done():
		}
	}
	return false
}

func (p *poller) advance(offset int64) {
	p.offset.Store(offset)
	select {
	case p.moved <- struct{}{}:
	default:
	}
}
