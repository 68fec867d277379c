package base

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// Channel is the settings of any reference adapter.
type Channel struct {
	// HTTPClient makes every request. Nil means a shared default.
	HTTPClient *http.Client
}

// Adapter supplies Render, Deliver, WebhookURL and Close to the adapter that embeds it.
type Adapter struct {
	lifecycle.Unsupported
	Account lifecycle.Account
	Client  *http.Client

	whole      lifecycle.Adapter
	layout     units.Layout
	webhookURL string
	stops      []func()
}

// New makes the Adapter that whole is to embed. The client may be nil.
func New(whole lifecycle.Adapter, layout units.Layout, account lifecycle.Account, client *http.Client) *Adapter {
	return &Adapter{Account: account, Client: transport.Client(client), whole: whole, layout: layout}
}

// Start is the last step of an Open. It calls receive if the account is to take events.
func (a *Adapter) Start(ctx context.Context, receive func(context.Context) error) (lifecycle.Adapter, error) {
	if a.Account.Receive {
		if err := receive(ctx); err != nil {
			return nil, errors.Join(err, a.Close(ctx))
		}
	}
	return a.whole, nil
}

// Require checks that the account's connection has these fields. Purpose starts the
// error, as in "to receive from Slack".
func (a *Adapter) Require(purpose string, fields ...string) error {
	for _, field := range fields {
		if a.Account.Connection[field] == "" {
			return fmt.Errorf("%s, add %s to the account's connection", purpose, field)
		}
	}
	return nil
}

// ListedAsBot reports whether the connection's bots, a list with commas, has an id. It is for
// platforms where nothing marks a bot.
func (a *Adapter) ListedAsBot(id string) bool {
	for bot := range strings.SplitSeq(a.Account.Connection["bots"], ",") {
		if id != "" && strings.EqualFold(strings.TrimSpace(bot), id) {
			return true
		}
	}
	return false
}

// Render cuts a message as the layout says.
func (a *Adapter) Render(_ context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return a.layout.Render(request)
}

// Deliver goes through the whole adapter's Render and Send.
func (a *Adapter) Deliver(ctx context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	return units.Deliver(ctx, a.whole, request)
}

// Loop runs a [listen.Loop] until Close. A round is one poll, or one connection of a socket.
func (a *Adapter) Loop(ctx context.Context, round func(context.Context) error) {
	a.OnClose(listen.Loop(ctx, round))
}

// Webhook serves a [listen.Webhook] until Close.
func (a *Adapter) Webhook(ctx context.Context, take listen.Take) error {
	url, stop, err := listen.Webhook(ctx, take)
	if err == nil {
		a.webhookURL = url
		a.OnClose(stop)
	}
	return err
}

// WebhookURL is empty unless Webhook was called.
func (a *Adapter) WebhookURL() string { return a.webhookURL }

// Pass hands the events of a push to the engine in order, and gives the status that
// acknowledges the push or asks for it again.
func (a *Adapter) Pass(ctx context.Context, events ...lifecycle.Event) (status int) {
	for _, event := range events {
		if _, err := a.Account.Gateway.Inbound(ctx, event); err != nil {
			return http.StatusServiceUnavailable
		}
	}
	return http.StatusOK
}

// OnClose gives Close something to stop. Call it only while the account opens.
func (a *Adapter) OnClose(stop func()) { a.stops = append(a.stops, stop) }

// Close stops what was started, the latest first.
func (a *Adapter) Close(context.Context) error {
	for _, stop := range slices.Backward(a.stops) {
		stop()
	}
	return nil
}
