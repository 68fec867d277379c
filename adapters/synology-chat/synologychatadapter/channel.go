package synologychatadapter

import (
	"context"
	"net/http"
	"net/url"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

// Channel opens Synology Chat bots. A connection needs baseUrl and token. A target's id is a user's.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "synology-chat-reference",
		Platform: "synology-chat",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{RemoteURL: true},
			Delivery:    lifecycle.DeliveryCapabilities{ReceiptRequired: true, Direct: true},
			// Chat never pushes an event twice, so holding the answer back would save nothing.
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckImmediate, Reason: "platform-contract"}},
		},
	}
}

// Open waits for no request, so it works while the server is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach Synology Chat", "baseUrl", "token"); err != nil {
		return nil, err
	}
	a.api = transport.API{Client: a.Client, BaseURL: account.Connection.BaseURL(), Secret: account.Connection.Token(), Judge: judge}
	return a.Start(ctx, func(ctx context.Context) error { return a.Webhook(ctx, a.takePush) })
}

type adapter struct {
	*base.Adapter
	api transport.API
}

func (a *adapter) takePush(ctx context.Context, _ *http.Request, body []byte) (status int, answer any) {
	form, err := url.ParseQuery(string(body))
	if !transport.Proves(form.Get("token"), a.Account.Connection.Token()) {
		return http.StatusUnauthorized, nil
	}
	user, post := form.Get("user_id"), form.Get("post_id")
	if err != nil || user == "" || post == "" {
		return http.StatusBadRequest, nil
	}
	return a.Pass(ctx, lifecycle.Event{Message: lifecycle.Message{
		ID:       post,
		Target:   lifecycle.Target{Kind: lifecycle.TargetDirect, ID: user},
		Sender:   &lifecycle.Sender{ID: user, Name: form.Get("username")},
		Payloads: []lifecycle.Payload{{Text: form.Get("text")}},
	}}), nil
}
