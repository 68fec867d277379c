package mattermostadapter

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// maxText, in code points, is what the oldest database schema holds.
	maxText = 4000
	// The server remembers a pending_post_id for 30 seconds.
	keyWindow = 20 * time.Second
	// An edit notifies no one, so a preview this old gives way to a new post.
	staleAfter = time.Minute
)

var (
	markdown = units.NewCommonMark("all", "channel", "here")
	layout   = markdown.Layout(maxText)
)

// Channel opens Mattermost bots. A connection needs baseUrl and token.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "mattermost-reference",
		Platform: "mattermost",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true},
			Threads:     lifecycle.ThreadCapabilities{Reply: true, NativeThread: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{
				IdempotencyKey: true, IdempotencyWindowMs: keyWindow.Milliseconds(), Reconcile: true,
				RetryAfter: true, ReceiptRequired: true, Silent: true, Direct: true,
			},
			Origin:  lifecycle.OriginNative,
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open waits for no request, so it works while the server is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach Mattermost", "baseUrl", "token"); err != nil {
		return nil, err
	}
	a.api = transport.API{
		Client: a.Client, BaseURL: account.Connection.BaseURL() + "/api/v4",
		Credential: transport.Fixed("Bearer", account.Connection.Token()), Judge: judge,
	}
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	api transport.API
}

func (a *adapter) get(ctx context.Context, into any, path ...string) (transport.Answer, error) {
	return a.api.Do(ctx, transport.Call{Method: http.MethodGet, Path: transport.Path(path...)}, into)
}

func judge(answer transport.Answer) *lifecycle.Failure {
	switch id := errorID(answer); {
	case id == "api.post.create_post.can_not_post_to_deleted.error":
		return answer.Refused(lifecycle.KindNotFound)
	case id == "" && answer.Status == http.StatusNotFound:
		// A proxy's 404 does not prove that anything is gone.
		return answer.Unclear()
	default:
		return answer.ByStatus()
	}
}

// errorID is Mattermost's own name for an error, or "".
func errorID(answer transport.Answer) string {
	var refusal struct{ ID string }
	if answer.Status >= http.StatusBadRequest {
		_ = json.Unmarshal(answer.Body, &refusal)
	}
	return refusal.ID
}
