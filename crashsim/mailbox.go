package crashsim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/conform/conform/lifecycle"
)

// maxEvents is far more than any plan's accounts are told of.
const maxEvents = 5000

// mailbox carries an adapter's own calls to the goroutine of its case, so that one life of
// the engine is one thread.
type mailbox struct {
	mu      sync.Mutex
	letters []*letter
	rung    chan struct{}
}

// letter is an inbound call or, if it has no event, a submit.
type letter struct {
	account int
	event   *lifecycle.Event
	message lifecycle.Message

	heard *Heard
	// notBefore is when a slow disk lets it be recorded, and safe closes when it may be answered.
	notBefore time.Time
	safe      <-chan struct{}

	answered chan struct{}
	receipt  lifecycle.Receipt
	err      error
}

func (m *mailbox) post(l *letter) {
	l.answered = make(chan struct{})
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.letters) <= maxEvents {
		m.letters = append(m.letters, l)
	}
	select {
	case m.rung <- struct{}{}:
	default:
	}
}

func (m *mailbox) collect() (letters []*letter) {
	m.mu.Lock()
	defer m.mu.Unlock()
	letters, m.letters = m.letters, nil
	return letters
}

// gateway is what an account is opened with. A crash leaves its calls unanswered until the
// process is gone, since an error would be a warning.
type gateway struct {
	mailbox       *mailbox
	life, process context.Context
	account       int
}

// errCaseOver answers an account that has been told to close.
var errCaseOver = errors.New("the account is closed")

func (g gateway) wait(ctx context.Context, l *letter) error {
	for life := g.life.Done(); ; life = nil {
		select {
		case <-l.answered:
			return l.err
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-g.process.Done():
			return errCaseOver
		case <-life:
			if errors.Is(context.Cause(g.life), errCaseOver) {
				return errCaseOver
			}
		}
	}
}

func (g gateway) Accept(event lifecycle.Event) func(context.Context) (lifecycle.Outcome, error) {
	l := &letter{account: g.account, event: &event}
	g.mailbox.post(l)
	return func(ctx context.Context) (lifecycle.Outcome, error) {
		if err := g.wait(ctx, l); err != nil {
			return "", err
		}
		return l.heard.Outcome, nil
	}
}

func (g gateway) Inbound(ctx context.Context, event lifecycle.Event) (lifecycle.Outcome, error) {
	return g.Accept(event)(ctx)
}

func (g gateway) Submit(ctx context.Context, message lifecycle.Message) (lifecycle.Receipt, error) {
	l := &letter{account: g.account, message: message}
	g.mailbox.post(l)
	err := g.wait(ctx, l)
	select {
	case <-l.answered:
		return l.receipt, l.err
	default:
		return lifecycle.Receipt{}, err
	}
}

// attend deals with the adapter's calls as far as it can now. It reports whether any was more
// than a repeat, and when a slow disk next lets one go on.
func (x *execution) attend() (fresh bool, next <-chan time.Time) {
	for _, l := range x.mailbox.collect() {
		if l.event == nil {
			x.submit(l)
			continue
		}
		fresh = x.isNews(l) || fresh
		x.hear(l)
	}
	var earliest time.Time
	x.unanswered = slices.DeleteFunc(x.unanswered, func(l *letter) bool {
		if x.life.Err() != nil {
			return false
		}
		if l.safe == nil && time.Now().Before(l.notBefore) && !x.wasAcknowledged(l) {
			earliest = cmp.Or(earliest, l.notBefore)
			return false
		}
		if l.safe == nil {
			x.accept(l)
		}
		select {
		case <-l.safe:
			x.permit(l)
			return true
		default:
			return false
		}
	})
	if !earliest.IsZero() {
		next = time.After(time.Until(earliest))
	}
	return fresh, next
}

func (x *execution) submit(l *letter) {
	x.mu.Lock()
	delivering := x.current.open != nil && x.current.open.Op == OpDeliver
	x.mu.Unlock()
	if l.err = errors.New("submit is for use while deliver is open"); delivering {
		l.message.Channel, l.message.AccountID = x.history.Profile.Name, x.stage.accounts[l.account].ID
		x.note("adapter", "submits the message")
		l.receipt, l.err = x.engine.Send(x.life, lifecycle.Request{Message: l.message})
	}
	if x.life.Err() == nil {
		close(l.answered)
	}
}

// isNews reports whether an event has not been passed on in this life, which is then progress.
// An adapter that repeats itself for ever must not hold off a time-out.
func (x *execution) isNews(l *letter) bool {
	key := fmt.Sprint(l.account, l.event.Class, l.event.Message.Target.ID, l.event.Text())
	if x.news[key] {
		return false
	}
	x.news[key] = true
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.expecting != "" && x.current.open == nil {
		x.progressAt = time.Now()
	}
	return true
}

func (x *execution) hear(l *letter) {
	if len(x.history.Heard) == maxEvents {
		x.interrupt(halt{Endless, fmt.Sprintf("the adapter passed on %d events", maxEvents)})
	}
	if x.life.Err() != nil {
		return
	}
	m := &l.event.Message
	m.Channel, m.AccountID, m.Direction = x.history.Profile.Name, x.stage.accounts[l.account].ID, lifecycle.Inbound
	l.heard = &Heard{
		Event: *l.event, Account: l.account, Said: x.saidFor(l.account, *l.event), Start: x.stage.world.Mark(),
		Policy: cmp.Or(l.event.AckPolicy.Kind, x.history.Adapter.Capabilities.Receive.AckPolicy.Kind),
	}
	x.history.Heard, x.unanswered = append(x.history.Heard, l.heard), append(x.unanswered, l)
	if point, marked := x.stageOf(OpInbound, l.heard); marked {
		x.mu.Lock()
		if fault, slow := x.takeFault(point); slow {
			l.heard.Said.notBefore = time.Now().Add(fault.Wait)
		}
		x.mu.Unlock()
		_ = x.leave(point)
	}
	if l.heard.ofStep(x.plan) {
		l.notBefore = l.heard.Said.notBefore
	}
}

func (x *execution) wasAcknowledged(l *letter) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return l.heard.Said.acknowledged
}

func (x *execution) accept(l *letter) {
	ticket, err := x.engine.Accept(*l.event)
	heard := l.heard
	if heard.Outcome, heard.Drop, l.safe = ticket.Outcome, ticket.Drop, ticket.Safe; err != nil && x.life.Err() == nil {
		heard.Err, l.err = err, err
		refused := make(chan struct{})
		close(refused)
		l.safe = refused
	}
	if err == nil && heard.Said != nil && l.event.Prompts() {
		heard.Said.accepted[l.account] = true
	}
}

func (x *execution) permit(l *letter) {
	point, marked := x.stageOf(OpPermit, l.heard)
	if x.life.Err() != nil {
		return
	}
	l.heard.Answered = x.stage.world.Mark()
	close(l.answered)
	if marked {
		_ = x.leave(point)
	}
}
