package signaladapter

import (
	"context"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// maxText, in bytes, is what a body holds before the daemon turns it into an attachment.
const maxText = 2000

var (
	fits   = richtext.FitsIn(maxText, richtext.Bytes, richtext.Text.Plain)
	layout = units.Layout{Markup: styleRanges, FitsText: fits, FitsCaption: fits, Voice: true}
)

// Channel opens Signal accounts. A connection needs baseUrl and account, which is a phone
// number. Its bots may list the numbers of other bots, with commas between.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "signal-reference",
		Platform: "signal",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
			Threads:     lifecycle.ThreadCapabilities{Reply: true},
			Live:        lifecycle.LiveCapabilities{Delete: true},
			Delivery:    lifecycle.DeliveryCapabilities{RetryAfter: true, ReceiptRequired: true, Silent: true, Direct: true},
			Origin:      lifecycle.OriginRegistry,
			Receive: lifecycle.ReceiveCapabilities{
				AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckImmediate, Reason: "platform-contract"},
			},
		},
	}
}

// Open waits for no request, so it works while the daemon is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{number: account.Connection["account"]}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach signal-cli", "baseUrl", "account"); err != nil {
		return nil, err
	}
	a.api = transport.API{Client: a.Client, BaseURL: account.Connection.BaseURL() + "/api/v1", Judge: judge}
	return a.Start(ctx, func(ctx context.Context) error { a.Loop(ctx, a.listen); return nil })
}

type adapter struct {
	*base.Adapter
	api    transport.API
	number string
}
