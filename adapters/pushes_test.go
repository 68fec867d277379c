package adapters_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/transport"
)

// This file changes what comes to a webhook.

// changingPush stands in front of the adapter's webhook.
func changingPush(change func(a *account, header http.Header, body []byte)) func(context.Context, *account, func() error) error {
	return func(ctx context.Context, a *account, open func() error) (err error) {
		if err = open(); err == nil && a.settings.Receive {
			a.webhookURL, _, err = listen.Webhook(ctx, func(ctx context.Context, push *http.Request, body []byte) (int, any) {
				change(a, push.Header, body)
				return a.forward(ctx, push.Header, body)
			})
		}
		return err
	}
}

func (a *account) forward(ctx context.Context, header http.Header, body []byte) (status int, answer any) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.WebhookURL(), bytes.NewReader(body))
	if err != nil {
		return http.StatusInternalServerError, nil
	}
	request.Header = header
	response, err := a.roundTrip(ctx, request)
	if err != nil {
		return http.StatusBadGateway, nil
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

// signer is how a platform signs a push. stamp and signature name its headers.
type signer struct {
	stamp, signature string
	sign             func(a *account, stamp string, header http.Header, body []byte) string
}

var (
	slackSigner = signer{"X-Slack-Request-Timestamp", "X-Slack-Signature", func(a *account, stamp string, _ http.Header, body []byte) string {
		return fmt.Sprintf("v0=%x", transport.HMAC(a.settings.Connection["signingSecret"], fmt.Appendf(nil, "v0:%s:%s", stamp, body)))
	}}
	feishuSigner = signer{"X-Lark-Request-Timestamp", "X-Lark-Signature", func(a *account, stamp string, header http.Header, body []byte) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(stamp+header.Get("X-Lark-Request-Nonce")+a.settings.Connection["encryptKey"]+string(body))))
	}}
)

func (s signer) signNow(a *account, header http.Header, body []byte) {
	now := strconv.FormatInt(time.Now().Unix(), 10)
	header.Set(s.stamp, now)
	header.Set(s.signature, s.sign(a, now, header, body))
}

// renew makes a push with a true signature a fresh one.
func (s signer) renew(a *account, header http.Header, body []byte) {
	if header.Get(s.signature) == s.sign(a, header.Get(s.stamp), header, body) {
		s.signNow(a, header, body)
	}
}
