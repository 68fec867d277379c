package nextcloudtalkadapter

import (
	"context"
	"net/http"
	"sync"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// maxText is in code points.
const maxText = 32000

var (
	markdown = units.NewCommonMark("all")
	layout   = markdown.Layout(maxText)
)

// Channel opens Talk bots. A connection needs baseUrl, the bot's secret as token, and the apiUser
// and apiPassword of a user in its rooms, who looks sends up and tells direct chats from rooms.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "nextcloud-talk-reference",
		Platform: "nextcloud-talk",
		Capabilities: lifecycle.Capabilities{
			Text:     lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Threads:  lifecycle.ThreadCapabilities{Reply: true},
			Delivery: lifecycle.DeliveryCapabilities{Reconcile: true, Silent: true, Direct: true},
			// Talk never pushes an event twice, so holding the answer back would save nothing.
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckImmediate, Reason: "platform-contract"}},
		},
	}
}

// Open waits for no request, so it works while the server is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a, connection := &adapter{}, account.Connection
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach Nextcloud Talk", "baseUrl", "token", "apiUser", "apiPassword"); err != nil {
		return nil, err
	}
	a.bot = transport.API{
		Client: a.Client, BaseURL: connection.BaseURL() + "/ocs/v2.php/apps/spreed/api", Secret: connection.Token(),
		Header: http.Header{"OCS-APIRequest": {"true"}, "Accept": {"application/json"}},
	}
	a.user = asUser(a.bot, connection["apiUser"], connection["apiPassword"])
	return a.Start(ctx, func(ctx context.Context) error { return a.Webhook(ctx, a.takePush) })
}

type adapter struct {
	*base.Adapter
	bot, user transport.API
	// kinds maps a room's token to its lifecycle.TargetKind.
	kinds sync.Map
}

// answered is the envelope around every answer.
type answered[Data any] struct {
	OCS struct {
		Meta struct{ Status string }
		Data Data
	}
}
