package slackadapter

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackevents"
	"github.com/slack-go/slack/socketmode"

	"github.com/conform/conform/adapters/listen"
)

// longestSilence is how long a socket may go without a ping or a frame before it counts as dead.
const longestSilence = 30 * time.Second

func (a *adapter) receive(ctx context.Context) error {
	webhook, credential := listen.WantsWebhook(a.Account), "appToken"
	if webhook {
		credential = "signingSecret"
	}
	if err := a.Require("to receive from Slack", "botUserId", credential); err != nil {
		return err
	}
	if webhook {
		return a.Webhook(ctx, a.takePush)
	}
	a.Loop(ctx, a.readSocket)
	return nil
}

// readSocket lasts for one Socket Mode connection. It does not use socketmode.Client,
// which cannot be stopped during a handshake.
func (a *adapter) readSocket(ctx context.Context) error {
	asking, cancel := context.WithTimeout(ctx, longestSilence)
	defer cancel()
	_, address, err := a.api.StartSocketModeContext(asking)
	if err != nil {
		return a.failure(err)
	}
	return listen.Socket{Client: a.Client, URL: address, Silence: longestSilence}.Run(ctx, func(ctx context.Context, conn *listen.Conn) error {
		for {
			var request socketmode.Request
			if err := conn.Next(ctx, &request); err != nil {
				return err
			}
			if err := a.takeFrame(ctx, conn, request); err != nil {
				return err
			}
		}
	})
}

// takeFrame's error ends the connection, so nothing after an unanswered event is acknowledged.
func (a *adapter) takeFrame(ctx context.Context, conn *listen.Conn, request socketmode.Request) error {
	switch request.Type {
	case socketmode.RequestTypeDisconnect:
		return errors.New("the socket is to be replaced: " + request.Reason)
	case socketmode.RequestTypeEventsAPI:
		if err := a.passOn(ctx, request.Payload); err != nil {
			return err
		}
	}
	if request.EnvelopeID == "" {
		return nil
	}
	return conn.Send(ctx, socketmode.Response{EnvelopeID: request.EnvelopeID})
}

// takePush answers a request of the Events API.
func (a *adapter) takePush(ctx context.Context, request *http.Request, body []byte) (status int, answer any) {
	if !isSigned(request.Header, body, a.Account.Connection["signingSecret"]) {
		return http.StatusUnauthorized, nil
	}
	var push slackevents.EventsAPIURLVerificationEvent
	switch {
	case json.Unmarshal(body, &push) != nil:
		return http.StatusBadRequest, nil
	case push.Type == slackevents.URLVerification:
		return http.StatusOK, push.Challenge
	case a.passOn(ctx, body) != nil:
		return http.StatusServiceUnavailable, nil
	default:
		return http.StatusOK, nil
	}
}

// isSigned also refuses a timestamp that is over five minutes off, as a replay's would be.
func isSigned(header http.Header, body []byte, secret string) bool {
	verifier, err := slack.NewSecretsVerifier(header, secret)
	if err == nil {
		_, err = verifier.Write(body)
	}
	return err == nil && verifier.Ensure() == nil
}
