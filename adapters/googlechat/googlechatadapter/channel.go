package googlechatadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const (
	chatAccount = "chat@system.gserviceaccount.com"
	// An edit notifies no one, so a preview this old gives way to a new message.
	staleAfter = time.Minute
)

// Channel opens Chat apps. A connection needs the text of a key file as serviceAccount. To
// receive it needs the app's own user name as botUser, and projectNumber, which must be the
// audience that is set for the app.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "googlechat-reference",
		Platform: "googlechat",
		Capabilities: lifecycle.Capabilities{
			Text:    lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Cards:   true,
			Threads: lifecycle.ThreadCapabilities{Reply: true, NativeThread: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{IdempotencyKey: true, Reconcile: true, ReceiptRequired: true, Silent: true, Direct: true},
			Origin:   lifecycle.OriginRegistry,
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open waits for no request, so it works while Chat is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach Google Chat", "serviceAccount"); err != nil {
		return nil, err
	}
	credential, err := credentialOf(account.Connection["serviceAccount"], a.at("https://oauth2.googleapis.com", "/token"))
	if err != nil {
		return nil, err
	}
	a.api = a.at("https://chat.googleapis.com", "/v1")
	a.api.Credential, a.api.Judge = credential, judge
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	api  transport.API
	keys *transport.Keys
}

func (a *adapter) at(origin, path string) transport.API {
	return transport.API{Client: a.Client, BaseURL: cmp.Or(a.Account.Connection.BaseURL(), origin) + path}
}

func judge(answer transport.Answer) *lifecycle.Failure {
	var body struct{ Error struct{ Status string } }
	switch {
	case answer.Status == http.StatusConflict:
		return answer.Refused(lifecycle.KindConflict)
	case answer.Status == http.StatusNotFound && (json.Unmarshal(answer.Body, &body) != nil || body.Error.Status != "NOT_FOUND"):
		// A proxy's 404 does not prove that anything is gone.
		return answer.Unclear()
	default:
		return answer.ByStatus()
	}
}
