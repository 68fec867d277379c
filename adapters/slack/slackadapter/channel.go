package slackadapter

import (
	"context"
	"net/http"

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

// Channel opens Slack bots. A connection needs baseUrl and token.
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
			Live:        lifecycle.LiveCapabilities{Edit: true, Delete: true},
			Delivery:    lifecycle.DeliveryCapabilities{Reconcile: true, RetryAfter: true, Fallback: true},
		},
	}
}

// Open makes no request, so it works while Slack is down.
func (c Channel) Open(_ context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	client, token := transport.Client(c.HTTPClient), account.Connection.Token()
	api := slack.New(token, slack.OptionAPIURL(account.Connection.BaseURL()+"/api/"), slack.OptionHTTPClient(client))
	return &adapter{api: api, client: client, token: token, account: account.ID}, nil
}

type adapter struct {
	lifecycle.Unsupported
	api     *slack.Client
	client  *http.Client
	token   string
	account string
}

func (*adapter) Render(_ context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	return layout.Render(request)
}
