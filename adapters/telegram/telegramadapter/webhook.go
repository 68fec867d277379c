package telegramadapter

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"

	"github.com/go-telegram/bot"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const secretHeader = "X-Telegram-Bot-Api-Secret-Token"

// serveWebhook leaves the webhook set when it stops, so that Telegram keeps the updates
// and tries them again.
func (a *adapter) serveWebhook(ctx context.Context) error {
	secret := cmp.Or(a.Account.Connection["webhookSecret"], rand.Text())
	err := a.Webhook(ctx, func(ctx context.Context, push *http.Request, body []byte) (int, any) {
		if !transport.Proves(push.Header.Get(secretHeader), secret) {
			return http.StatusUnauthorized, nil
		}
		return a.takePush(ctx, body), nil
	})
	if err != nil {
		return err
	}
	a.Loop(ctx, func(ctx context.Context) error {
		if _, err := a.api.SetWebhook(ctx, &bot.SetWebhookParams{URL: a.WebhookURL(), SecretToken: secret, AllowedUpdates: allowedUpdates}); err != nil {
			return a.failure(err)
		}
		<-ctx.Done()
		return nil
	})
	return nil
}

func (a *adapter) takePush(ctx context.Context, body []byte) (status int) {
	var pushed update
	if json.Unmarshal(body, &pushed) != nil {
		return http.StatusBadRequest
	}
	self, err := a.identify(ctx)
	if err != nil {
		return http.StatusServiceUnavailable
	}
	event := normalize(pushed.body, self)
	// A push times out, and holds back the rest of its chat, so it cannot wait for an answer.
	event.AckPolicy = lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}
	if a.pass(ctx, event) != nil {
		return http.StatusServiceUnavailable
	}
	return http.StatusOK
}
