package protocol_test

import (
	"context"
	"encoding/json"

	"github.com/conform/conform/lifecycle"
)

// stub is a channel and its adapter. It notes each request, and gives its fields as answers.
type stub struct {
	lifecycle.Unsupported
	description lifecycle.Description
	batch       lifecycle.Batch
	parts       []lifecycle.Part
	finding     lifecycle.Finding
	state       json.RawMessage
	webhookURL  string
	err         error
	// hangs makes Send wait for the end of its context.
	hangs bool
	heard chan heard
	// opened and gateway are what the latest Open was given.
	opened  context.Context
	gateway lifecycle.Gateway
}

type heard struct {
	method  string
	request any
}

func newStub() *stub { return &stub{heard: make(chan heard, 10)} }

func (s *stub) hear(method string, request any) error {
	s.heard <- heard{method, request}
	return s.err
}

func (s *stub) Describe() lifecycle.Description { return s.description }

func (s *stub) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	s.opened, s.gateway, account.Gateway = ctx, account.Gateway, nil
	return s, s.hear("open", account)
}

func (s *stub) Render(_ context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return s.batch, s.hear("render", request)
}

func (s *stub) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	if s.hangs {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return s.parts, s.hear("send", request)
}

func (s *stub) Reconcile(_ context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	return s.finding, s.hear("reconcile", request)
}

func (s *stub) Edit(_ context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	return s.parts, s.hear("edit", request)
}

func (s *stub) Delete(_ context.Context, request lifecycle.DeleteRequest) error {
	return s.hear("delete", request)
}

func (s *stub) AfterSendSuccess(_ context.Context, request lifecycle.HookRequest) error {
	return s.hear("afterSendSuccess", request)
}

func (s *stub) AfterCommit(_ context.Context, request lifecycle.HookRequest) error {
	return s.hear("afterCommit", request)
}

func (s *stub) BeginStream(_ context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	return s.state, s.hear("live.begin", request)
}

func (s *stub) UpdateStream(_ context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	return s.state, s.hear("live.update", request)
}

func (s *stub) FinalizeStream(_ context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	return s.parts, s.hear("live.finalize", request)
}

func (s *stub) Deliver(_ context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	return s.parts, s.hear("deliver", request)
}

func (s *stub) CancelStream(_ context.Context, request lifecycle.StreamRequest) error {
	return s.hear("live.cancel", request)
}

func (s *stub) WebhookURL() string { return s.webhookURL }

func (s *stub) Close(context.Context) error { return s.hear("close", nil) }
