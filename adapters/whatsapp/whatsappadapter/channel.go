package whatsappadapter

import (
	"context"
	"unicode/utf8"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	apiVersion = "v25.0"
	// These are in code points.
	maxText, maxCaption = 4096, 1024
)

var layout = units.Layout{Markup: markup, FitsText: fitsIn(maxText), FitsCaption: fitsIn(maxCaption), Voice: true, BareVoice: true}

func fitsIn(limit int) richtext.Fits {
	return richtext.FitsIn(limit, utf8.RuneCountInString, markup, func(text richtext.Text) string { return asTyped(text.Plain()) })
}

// Channel opens business phone numbers. A connection needs baseUrl, token and phoneNumberId,
// and to receive also appSecret and verifyToken.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "whatsapp-reference",
		Platform: "whatsapp",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
			Threads:     lifecycle.ThreadCapabilities{Reply: true},
			Delivery:    lifecycle.DeliveryCapabilities{ReceiptRequired: true, Direct: true},
			Receive:     lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open makes no request, so it works while the API is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a, connection := &adapter{}, account.Connection
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach WhatsApp", "baseUrl", "token", "phoneNumberId"); err != nil {
		return nil, err
	}
	a.phone = transport.API{
		Client: a.Client, BaseURL: connection.BaseURL() + transport.Path(apiVersion, connection["phoneNumberId"]),
		Credential: transport.Fixed("Bearer", connection.Token()), Judge: judge,
	}
	return a.Start(ctx, func(ctx context.Context) error {
		if err := a.Require("to receive from WhatsApp", "appSecret", "verifyToken"); err != nil {
			return err
		}
		return a.Webhook(ctx, a.takePush)
	})
}

type adapter struct {
	*base.Adapter
	phone transport.API
}
