package adapters_test

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/conform/conform/adapters/matrix/matrixadapter"
	"github.com/conform/conform/adapters/slack/slackadapter"
	"github.com/conform/conform/adapters/telegram/telegramadapter"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

type (
	parts    = []lifecycle.Part
	sendFunc = func(context.Context, lifecycle.SendRequest) (parts, error)
	base     func(*http.Client) lifecycle.Channel
)

func telegram(client *http.Client) lifecycle.Channel {
	return telegramadapter.Channel{HTTPClient: client}
}
func slack(client *http.Client) lifecycle.Channel  { return slackadapter.Channel{HTTPClient: client} }
func matrix(client *http.Client) lifecycle.Channel { return matrixadapter.Channel{HTTPClient: client} }

// variant is a reference adapter with some of its methods changed.
type variant struct {
	name    string
	of      base
	declare func(*lifecycle.Capabilities)

	render    func(context.Context, *account, lifecycle.RenderRequest) (lifecycle.Batch, error)
	send      func(context.Context, *account, lifecycle.SendRequest) (parts, error)
	reconcile func(context.Context, *account, lifecycle.ReconcileRequest) (lifecycle.Finding, error)
	edit      func(context.Context, *account, lifecycle.EditRequest) (parts, error)
	// patience is set for a variant that hangs.
	patience time.Duration
	// focus narrows the run. Empty means the default run.
	focus string
}

// account is the unchanged adapter, with memory that a restart loses.
type account struct {
	lifecycle.Adapter
	token  string
	memory sync.Map
}

type variantChannel struct {
	lifecycle.Channel
	variant
}

func (c variantChannel) Describe() lifecycle.Description {
	description := c.Channel.Describe()
	if c.declare != nil {
		c.declare(&description.Capabilities)
	}
	return description
}

func (c variantChannel) Open(ctx context.Context, settings lifecycle.Account) (lifecycle.Adapter, error) {
	adapter, err := c.Channel.Open(ctx, settings)
	return variantAdapter{&account{Adapter: adapter, token: settings.Connection.Token()}, c.variant}, err
}

type variantAdapter struct {
	*account
	variant
}

func either[Request, Result any](
	ctx context.Context, a *account, request Request,
	changed func(context.Context, *account, Request) (Result, error), unchanged func(context.Context, Request) (Result, error),
) (Result, error) {
	if changed == nil {
		return unchanged(ctx, request)
	}
	return changed(ctx, a, request)
}

func (v variantAdapter) Render(ctx context.Context, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return either(ctx, v.account, r, v.render, v.account.Render)
}

func (v variantAdapter) Send(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
	return either(ctx, v.account, r, v.send, v.account.Send)
}

func (v variantAdapter) Reconcile(ctx context.Context, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	return either(ctx, v.account, r, v.reconcile, v.account.Reconcile)
}

func (v variantAdapter) Edit(ctx context.Context, r lifecycle.EditRequest) (parts, error) {
	return either(ctx, v.account, r, v.edit, v.account.Edit)
}

// running lets a few runs overlap, since each spends a while waiting for a held answer.
var running = make(chan struct{}, 3)

// certify makes the default run on a variant, in this process.
func (v variant) certify() (*reports.Report, error) {
	running <- struct{}{}
	defer func() { <-running }()
	subject := crashsim.InProcess(func() lifecycle.Channel {
		return variantChannel{v.of(&http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}), v}
	})
	return conformance.Run(context.Background(), subject, conformance.Options{Patience: v.patience, Focus: regexp.MustCompile(v.focus)})
}

// batch starts all of its runs when the first is asked for.
type batch struct {
	runs  []func() (*reports.Report, error)
	start sync.Once
}

func (b *batch) add(v variant) func() (*reports.Report, error) {
	run := sync.OnceValues(v.certify)
	b.runs = append(b.runs, run)
	return func() (*reports.Report, error) {
		b.start.Do(func() {
			for _, run := range b.runs {
				go func() { _, _ = run() }()
			}
		})
		return run()
	}
}

// What follows builds the most common changes.

func changingRequest(change func(*lifecycle.SendRequest)) func(context.Context, *account, lifecycle.SendRequest) (parts, error) {
	return func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
		change(&r)
		return a.Send(ctx, r)
	}
}

func changingFailure(change func(*account, *lifecycle.Failure)) func(context.Context, *account, lifecycle.SendRequest) (parts, error) {
	return func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
		sent, err := a.Send(ctx, r)
		if err != nil {
			change(a, lifecycle.FailureOf(err))
		}
		return sent, err
	}
}

func changingPayloads(change func(fallback bool, payloads []lifecycle.Payload) []lifecycle.Payload) func(context.Context, *account, lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return func(ctx context.Context, a *account, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
		r.Message.Payloads = change(r.Fallback, slices.Clone(r.Message.Payloads))
		return a.Render(ctx, r)
	}
}

func changeContent(unit *lifecycle.Unit, change func(*units.Content)) {
	content, _ := units.Read(*unit)
	change(&content)
	unit.Payload, _ = json.Marshal(content)
}

// renderAsOne wraps all of a message's units in one, which sendEach opens.
func renderAsOne(ctx context.Context, a *account, r lifecycle.RenderRequest) (whole lifecycle.Batch, err error) {
	rendered, err := a.Render(ctx, r)
	if err != nil || len(rendered.Units) == 1 {
		return rendered, err
	}
	return whole, whole.Add(lifecycle.UnitUnknown, rendered.Units)
}

// pieces opens a unit from renderAsOne into a request for each platform message.
func pieces(r lifecycle.SendRequest) (requests []lifecycle.SendRequest) {
	inner := []lifecycle.Unit{r.Unit}
	if r.Unit.Kind == lifecycle.UnitUnknown {
		inner = nil
		_ = json.Unmarshal(r.Unit.Payload, &inner)
	}
	for i, unit := range inner {
		piece := r
		piece.Unit, piece.Landed, piece.IdempotencyKey = unit, nil, lifecycle.WriteKey(r.IdempotencyKey, string(rune('a'+i)))
		requests = append(requests, piece)
	}
	return requests
}

// sendEach sends the pieces that have not landed, one by one.
func sendEach(ctx context.Context, send sendFunc, r lifecycle.SendRequest) (parts, error) {
	sent := slices.Clone(r.Landed)
	for _, piece := range pieces(r)[len(sent):] {
		more, err := send(ctx, piece)
		if err != nil {
			lifecycle.FailureOf(err).Parts = sent
			return nil, err
		}
		sent = append(sent, more...)
	}
	return sent, nil
}
