package zalopersonaladapter

import (
	"context"
	"net/http"
	"sync"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// maxText is in UTF-16 code units.
const maxText = 2000

var layout = units.Layout{FitsText: richtext.FitsIn(maxText, richtext.UTF16, richtext.Text.Plain)}

// Channel opens accounts that have logged in before. A connection needs baseUrl, the cookie
// zpw_sek as token, and that login's imei and userAgent. Its bots lists the ids of other bots,
// with commas between, since no message shows that.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "zalo-personal-reference",
		Platform: "zalo-personal",
		Capabilities: lifecycle.Capabilities{
			Text:     lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true},
			Delivery: lifecycle.DeliveryCapabilities{ReceiptRequired: true, Direct: true},
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckImmediate, Reason: "platform-contract"}},
			Origin:   lifecycle.OriginRegistry,
		},
	}
}

// Open leaves the login to the first call that needs it, so it works while Zalo is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	connection := account.Connection
	a := &adapter{
		header: http.Header{"Cookie": {"zpw_sek=" + connection.Token()}, "User-Agent": {connection["userAgent"]}, "Origin": {"https://chat.zalo.me"}},
	}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach Zalo", "baseUrl", "token", "imei", "userAgent"); err != nil {
		return nil, err
	}
	return a.Start(ctx, func(ctx context.Context) error {
		a.Loop(ctx, a.listen)
		return nil
	})
}

type adapter struct {
	*base.Adapter
	header http.Header

	loggingIn sync.Mutex
	session   *session
}
