package lifecycle_test

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	. "github.com/conform/conform/lifecycle"
)

// platform is an adapter and the chat behind it. Each payload is a unit, whose
// text is also its platform id. A fallback puts "plain " before the text.
type platform struct {
	Unsupported
	delivery DeliveryCapabilities
	time     *clock
	// layout edits a rendering. Before runs first in each method, and may fail it.
	layout func(*Batch)
	before func(ctx context.Context, method string) error

	mu       sync.Mutex
	script   map[string][]outcome
	findings []Finding
	keys     map[string]bool
	posts    []string
	postedAt map[string]time.Duration
	sends    []SendRequest
	lookUps  []ReconcileRequest
	hooks    []string
}

// outcome is how one send goes.
type outcome struct {
	lands bool
	err   error
}

var (
	timeout  = &Failure{Kind: KindTransient, Sent: SentMaybe}
	ackLost  = outcome{lands: true, err: timeout}
	vanishes = outcome{err: timeout}
)

func refused(kind FailureKind, landed ...Part) outcome {
	return outcome{err: &Failure{Kind: kind, Sent: SentNo, Parts: landed}}
}

func limited(wait time.Duration, scope RetryScope) outcome {
	return outcome{err: &Failure{Kind: KindRateLimit, Sent: SentNo, RetryAfterMs: wait.Milliseconds(), RetryScope: scope}}
}

func times[T any](count int, value T) []T { return slices.Repeat([]T{value}, count) }

func part(id string) Part { return Part{PlatformMessageID: id, Kind: UnitText} }

func newPlatform(delivery DeliveryCapabilities, c *clock) *platform {
	return &platform{
		delivery: delivery, time: c, layout: func(*Batch) {}, before: func(context.Context, string) error { return nil },
		script: map[string][]outcome{}, keys: map[string]bool{}, postedAt: map[string]time.Duration{},
	}
}

// on sets how the next sends of a text go. After those, it lands.
func (p *platform) on(text string, outcomes ...outcome) { p.script[text] = outcomes }

// failing makes the next calls of a method fail.
func (p *platform) failing(method string, errs ...error) {
	p.before = func(_ context.Context, called string) (err error) {
		if called == method && len(errs) > 0 {
			err, errs = errs[0], errs[1:]
		}
		return err
	}
}

// holdFirst keeps the first call of a method open, until its ctx ends or it is released.
func (p *platform) holdFirst(method string) (held <-chan struct{}, release func()) {
	first, entered, released := make(chan bool, 1), make(chan struct{}), make(chan struct{})
	first <- true
	close(first)
	p.before = func(ctx context.Context, called string) error {
		if called == method && <-first {
			close(entered)
			select {
			case <-released:
			case <-ctx.Done():
			}
		}
		return ctx.Err()
	}
	return entered, func() { close(released) }
}

func (p *platform) posted() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.posts)
}

func (p *platform) Render(ctx context.Context, request RenderRequest) (batch Batch, err error) {
	for _, payload := range request.Message.Payloads {
		if request.Fallback {
			payload.Text = "plain " + payload.Text
		}
		if err := batch.Add(UnitText, payload.Text); err != nil {
			return batch, err
		}
	}
	p.layout(&batch)
	return batch, p.before(ctx, "render")
}

func (p *platform) Send(ctx context.Context, request SendRequest) ([]Part, error) {
	if err := p.before(ctx, "send"); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sends = append(p.sends, request)
	text, next := textOf(request.Unit), outcome{lands: true}
	if script := p.script[text]; len(script) > 0 {
		next, p.script[text] = script[0], script[1:]
	}
	if repeat := p.delivery.IdempotencyKey && p.keys[request.IdempotencyKey]; next.lands && !repeat {
		p.posts, p.postedAt[text], p.keys[request.IdempotencyKey] = append(p.posts, text), p.time.elapsed(), true
	}
	if next.err != nil {
		return nil, next.err
	}
	return []Part{{PlatformMessageID: text}}, nil
}

// Reconcile gives the scripted findings, and after those the truth.
func (p *platform) Reconcile(ctx context.Context, request ReconcileRequest) (finding Finding, err error) {
	if err := p.before(ctx, "reconcile"); err != nil {
		return finding, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lookUps = append(p.lookUps, request)
	switch {
	case len(p.findings) > 0:
		finding, p.findings = p.findings[0], p.findings[1:]
	case p.keys[request.IdempotencyKey]:
		finding = Finding{Status: FoundSent, Parts: []Part{part(textOf(request.Unit))}}
	default:
		finding.Status = FoundNothing
	}
	return finding, nil
}

func (p *platform) AfterSendSuccess(ctx context.Context, request HookRequest) error {
	return p.hook(ctx, "afterSendSuccess", request)
}

func (p *platform) AfterCommit(ctx context.Context, request HookRequest) error {
	return p.hook(ctx, "afterCommit", request)
}

func (p *platform) hook(ctx context.Context, method string, request HookRequest) error {
	if err := p.before(ctx, method); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hooks = append(p.hooks, method+" "+request.Receipt.PrimaryPlatformMessageID)
	return nil
}

func textOf(unit Unit) (text string) {
	if err := json.Unmarshal(unit.Payload, &text); err != nil {
		panic(err)
	}
	return text
}
