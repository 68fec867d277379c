package crashsim

import (
	"context"
	"errors"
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

func (l *letter) isSafe() bool {
	select {
	case <-l.safe:
		return true
	default:
		return false
	}
}

var errDiskFailed = errors.New("the engine's store failed to record the event")

// refuse has the letter answered at once, with an error.
func (l *letter) refuse(err error) {
	now := make(chan struct{})
	close(now)
	l.safe, l.err = now, err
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
