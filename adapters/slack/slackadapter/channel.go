package slackadapter

import (
	"context"
	"time"

	"github.com/slack-go/slack"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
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
	return richtext.FitsIn(bytes, richtext.Bytes, func(text richtext.Text) string { return escape(text.Plain()) }, writeMrkdwn)
}

// Channel opens Slack bots. A connection needs baseUrl and token. To receive, it
// also needs botUserId, and appToken or signingSecret; to stream in a channel, teamId.
type Channel base.Channel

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
	a, connection := &adapter{}, account.Connection
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	a.api = slack.New(connection.Token(), slack.OptionAPIURL(connection.BaseURL()+"/api/"),
		slack.OptionHTTPClient(a.Client), slack.OptionAppLevelToken(connection["appToken"]))
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	api *slack.Client
}
