package slackadapter

import (
	"context"
	"net/http"
	"time"

	"github.com/slack-go/slack"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// The limits are in bytes after escaping. A post holds more than maxText, but an
// update does not.
const (
	maxText    = 4000
	maxSection = 3000
)

// staleAfter is well within the five minutes after which Slack closes a stream.
const staleAfter = time.Minute

var layout = units.Layout{
	Markup:   mrkdwn,
	FitsText: fitsIn(maxText),
	FitsCard: fitsIn(maxSection),
	// A file's comment is always read as mrkdwn, so it cannot hold every text.
	FitsCaption: func(text richtext.Text) bool { return fitsIn(maxText)(text) && !readsAsMarkup(text.Plain()) },
}

func fitsIn(bytes int) richtext.Fits {
	return func(text richtext.Text) bool {
		return len(escape(text.Plain())) <= bytes && len(writeMrkdwn(text)) <= bytes
	}
}

// Channel opens Slack bots. A connection needs baseUrl and token. To receive, it
// also needs botUserId, and appToken or signingSecret; to stream in a channel, teamId.
type Channel struct {
	// HTTPClient makes every request. Nil means a shared default.
	HTTPClient *http.Client
}

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "slack-reference",
		Platform: "slack",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true},
			Cards:       true,
			Threads:     lifecycle.ThreadCapabilities{Reply: true, NativeThread: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, NativeStream: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{Reconcile: true, RetryAfter: true, Fallback: true, Direct: true},
			Origin:   lifecycle.OriginNative,
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open waits for no request, so it works while Slack is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	client, connection := transport.Client(c.HTTPClient), account.Connection
	api := slack.New(connection.Token(), slack.OptionAPIURL(connection.BaseURL()+"/api/"),
		slack.OptionHTTPClient(client), slack.OptionAppLevelToken(connection["appToken"]))
	a := &adapter{api: api, client: client, token: connection.Token(), account: account, stop: func() {}}
	if account.Receive {
		if err := a.receive(ctx); err != nil {
			return nil, err
		}
	}
	return a, nil
}

type adapter struct {
	lifecycle.Unsupported
	api     *slack.Client
	client  *http.Client
	token   string
	account lifecycle.Account

	webhookURL string
	// stop ends the receiving.
	stop func()
}

func (a *adapter) WebhookURL() string { return a.webhookURL }

func (a *adapter) Close(context.Context) error {
	a.stop()
	return nil
}

func (a *adapter) Deliver(ctx context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	return units.Deliver(ctx, a, request)
}

func (*adapter) Render(_ context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return layout.Render(request)
}
