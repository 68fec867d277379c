package lineadapter

import (
	"context"
	"sync"
	"time"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// maxText is in UTF-16 code units.
	maxText   = 5000
	keyWindow = 24 * time.Hour
)

var layout = units.Layout{FitsText: richtext.FitsIn(maxText, richtext.UTF16, richtext.Text.Plain)}

// Channel opens LINE channels. A connection needs baseUrl and token, and to receive channelSecret.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "line-reference",
		Platform: "line",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true},
			Attachments: lifecycle.AttachmentCapabilities{RemoteURL: true},
			Delivery: lifecycle.DeliveryCapabilities{
				IdempotencyKey: true, IdempotencyWindowMs: keyWindow.Milliseconds(), ReceiptRequired: true, Silent: true, Direct: true,
			},
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open makes no request, so it works while LINE is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	return c.open(ctx, account, &adapter{})
}

// Replying is a Channel that starts each answer with its question's reply token. It is
// at-most-once: after a lost answer, a token that is refused may be spent or only expired.
type Replying Channel

// Describe declares what a Channel does, but for the key.
func (r Replying) Describe() lifecycle.Description {
	description := Channel(r).Describe()
	description.Capabilities.Delivery.IdempotencyKey, description.Capabilities.Delivery.IdempotencyWindowMs = false, 0
	return description
}

// Open makes no request.
func (r Replying) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	return Channel(r).open(ctx, account, &adapter{replies: true})
}

func (c Channel) open(ctx context.Context, account lifecycle.Account, a *adapter) (lifecycle.Adapter, error) {
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach LINE", "baseUrl", "token"); err != nil {
		return nil, err
	}
	return a.Start(ctx, func(ctx context.Context) error {
		if err := a.Require("to receive from LINE", "channelSecret"); err != nil {
			return err
		}
		return a.Webhook(ctx, a.takePush)
	})
}

type adapter struct {
	*base.Adapter
	replies bool
	// replyTokens maps the id of a message to its token, until that is used or old.
	replyTokens sync.Map
}
