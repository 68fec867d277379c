package slackadapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackevents"
	"github.com/slack-go/slack/socketmode"

	"github.com/conform/conform/adapters/listen"
)

const (
	// longestSilence is how long a socket may go without a ping or a frame before it counts as dead.
	longestSilence = 30 * time.Second
	maxFrameBytes  = 1 << 20
)

func (a *adapter) receive(ctx context.Context) (err error) {
	webhook, credential := listen.WantsWebhook(a.account), "appToken"
	if webhook {
		credential = "signingSecret"
	}
	for _, field := range []string{"botUserId", credential} {
		if a.account.Connection[field] == "" {
			return fmt.Errorf("to receive from Slack, add %s to the account's connection", field)
		}
	}
	if webhook {
		a.webhookURL, a.stop, err = listen.Webhook(ctx, a.takePush)
	} else {
		a.stop = listen.Loop(ctx, a.readSocket)
	}
	return err
}

// readSocket lasts for one Socket Mode connection. It does not use socketmode.Client,
// which cannot be stopped during a handshake.
func (a *adapter) readSocket(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	watchdog := time.AfterFunc(longestSilence, hangUp)
	defer watchdog.Stop()

	_, address, err := a.api.StartSocketModeContext(ctx)
	if err != nil {
		return a.failure(err)
	}
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{ //nolint:bodyclose // Dial closes it.
		HTTPClient:     a.client,
		OnPingReceived: func(context.Context, []byte) bool { watchdog.Reset(longestSilence); return true },
	})
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxFrameBytes)
	for {
		var request socketmode.Request
		if err := wsjson.Read(ctx, conn, &request); err != nil {
			return err
		}
		watchdog.Reset(longestSilence)
		if err := a.takeFrame(ctx, conn, request); err != nil {
			return err
		}
	}
}

// takeFrame's error ends the connection, so nothing after an unanswered event is acknowledged.
func (a *adapter) takeFrame(ctx context.Context, conn *websocket.Conn, request socketmode.Request) error {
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
	return wsjson.Write(ctx, conn, socketmode.Response{EnvelopeID: request.EnvelopeID})
}

// takePush answers a request of the Events API.
func (a *adapter) takePush(ctx context.Context, header http.Header, body []byte) (status int, answer []byte) {
	if !isSigned(header, body, a.account.Connection["signingSecret"]) {
		return http.StatusUnauthorized, nil
	}
	var push slackevents.EventsAPIURLVerificationEvent
	switch {
	case json.Unmarshal(body, &push) != nil:
		return http.StatusBadRequest, nil
	case push.Type == slackevents.URLVerification:
		return http.StatusOK, []byte(push.Challenge)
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
