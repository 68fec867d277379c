package adapters_test

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

type (
	parts = []lifecycle.Part
	maker func(*http.Client) lifecycle.Channel
	// hook takes the place of a method. The account still has the unchanged one.
	hook[Request, Result any] func(context.Context, *account, Request) (Result, error)
)

const byWebhook = `{"webhook":true}`

// variant is a reference adapter, or the gateway around it, with something changed.
type variant struct {
	name string
	of   maker
	// focus is how the ids of the cases that bear on it start.
	focus       string
	config      string
	declare     func(*lifecycle.Capabilities)
	maxAccounts int
	layers      crashsim.Layers
	// patience is set for a variant that hangs.
	patience time.Duration

	// open may change the account's settings before it calls the unchanged open.
	open  func(ctx context.Context, a *account, open func() error) error
	close func(context.Context, *account) error

	render    hook[lifecycle.RenderRequest, lifecycle.Batch]
	send      hook[lifecycle.SendRequest, parts]
	reconcile hook[lifecycle.ReconcileRequest, lifecycle.Finding]
	edit      hook[lifecycle.EditRequest, parts]
	deliver   hook[lifecycle.DeliverRequest, parts]

	beginStream, updateStream hook[lifecycle.StreamRequest, json.RawMessage]
	finalizeStream            hook[lifecycle.StreamRequest, parts]
	cancelStream              func(context.Context, *account, lifecycle.StreamRequest) error

	// inbound and submit stand between the adapter and its gateway, and wire between the
	// adapter and the platform.
	inbound hook[lifecycle.Event, lifecycle.Outcome]
	submit  hook[lifecycle.Message, lifecycle.Receipt]
	wire    hook[*http.Request, *http.Response]
}

// account is the unchanged adapter, with what it was opened on.
type account struct {
	lifecycle.Adapter
	process  *process
	settings lifecycle.Account
	gateway  lifecycle.Gateway
	// webhookURL, if set, takes the place of the adapter's.
	webhookURL string
	// memory is lost in a restart.
	memory sync.Map
}

// process is one life of a variant.
type process struct {
	variant
	transport *http.Transport
	log       func(line string)
	memory    sync.Map
}

func (v variant) process(log func(string)) *process {
	return &process{variant: v, transport: &http.Transport{MaxIdleConnsPerHost: 256}, log: log}
}

func (v variant) Start(ctx context.Context, watch crashsim.Watch) (crashsim.Instance, error) {
	return crashsim.InProcess(func() lifecycle.Channel { return v.process(watch.Log) }).Start(ctx, watch)
}

// certify is the trial of a variant, in this process.
func (v variant) certify(options conformance.Options) (*reports.Report, error) {
	options.Config, options.Layers, options.Patience = rawConfig(v.config), v.layers, v.patience
	return conformance.Run(context.Background(), v, options)
}

func (p *process) Describe() lifecycle.Description {
	description := p.of(nil).Describe()
	if description.MaxAccounts = p.maxAccounts; p.declare != nil {
		p.declare(&description.Capabilities)
	}
	return description
}

func (p *process) Open(ctx context.Context, settings lifecycle.Account) (lifecycle.Adapter, error) {
	a := &account{process: p, settings: settings, gateway: settings.Gateway}
	a.settings.Gateway = changed{a}
	open := func() (err error) {
		a.Adapter, err = p.of(&http.Client{Transport: changed{a}}).Open(ctx, a.settings)
		return err
	}
	if p.open != nil {
		return changed{a}, p.open(ctx, a, open)
	}
	return changed{a}, open()
}

// roundTrip is the unchanged way to the platform.
func (a *account) roundTrip(_ context.Context, request *http.Request) (*http.Response, error) {
	return a.process.transport.RoundTrip(request)
}
