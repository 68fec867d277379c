package parity_test

import (
	"context"
	"encoding/json"
	"strconv"
	"sync/atomic"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
)

// twoPaths is an adapter for plain text whose deliver sends each payload once.
type twoPaths struct {
	describe func(*lifecycle.Description)
	// text, if set, rewrites what is sent. Accounts counts those that its process has opened.
	text func(ctx context.Context, text string, direct bool, accounts int64) string
}

func (t twoPaths) Start(ctx context.Context, watch crashsim.Watch) (crashsim.Instance, error) {
	instance, err := qatest.Channel{Delivery: lifecycle.DeliveryCapabilities{Direct: true}}.Subject().Start(ctx, watch)
	return &process{Instance: instance, twoPaths: t}, err
}

type process struct {
	crashsim.Instance
	twoPaths
	accounts atomic.Int64
}

func (p *process) Describe() lifecycle.Description {
	description := p.Instance.Describe()
	if p.describe != nil {
		p.describe(&description)
	}
	return description
}

func (p *process) Open(ctx context.Context, settings lifecycle.Account) (lifecycle.Adapter, error) {
	p.accounts.Add(1)
	adapter, err := p.Instance.Open(ctx, settings)
	return account{adapter, p}, err
}

type account struct {
	lifecycle.Adapter
	process *process
}

func (a account) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	var payload lifecycle.Payload
	if err := json.Unmarshal(request.Unit.Payload, &payload); err != nil {
		return nil, err
	}
	return a.post(ctx, request, payload, false)
}

func (a account) Deliver(ctx context.Context, request lifecycle.DeliverRequest) (parts []lifecycle.Part, _ error) {
	for i, payload := range request.Message.Payloads {
		unit := lifecycle.SendRequest{Message: request.Message, IdempotencyKey: lifecycle.WriteKey(request.IdempotencyKey, strconv.Itoa(i))}
		sent, err := a.post(ctx, unit, payload, true)
		if parts = append(parts, sent...); err != nil {
			return parts, err
		}
	}
	return parts, nil
}

func (a account) post(ctx context.Context, request lifecycle.SendRequest, payload lifecycle.Payload, direct bool) (_ []lifecycle.Part, err error) {
	if a.process.text != nil {
		payload.Text = a.process.text(ctx, payload.Text, direct, a.process.accounts.Load())
	}
	if request.Unit.Payload, err = json.Marshal(payload); err != nil {
		return nil, err
	}
	return a.Adapter.Send(ctx, request)
}
