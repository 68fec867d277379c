package teamsadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const (
	issuer = "https://api.botframework.com"
	// An edit notifies no one, so a preview this old gives way to a new message.
	staleAfter = 3 * time.Minute
)

// Channel opens Teams bots. A connection needs appId, tenantId, and the client secret as token.
// It may have the serviceUrl of the tenant's region.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "teams-reference",
		Platform: "teams",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true},
			Cards:       true,
			Threads:     lifecycle.ThreadCapabilities{Reply: true, NativeThread: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, NativeStream: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{RetryAfter: true, ReceiptRequired: true, Direct: true},
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open waits for no request, so it works while Teams is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a, connection := &adapter{}, account.Connection
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach Teams", "appId", "tenantId", "token"); err != nil {
		return nil, err
	}
	at := func(origin, path string) transport.API {
		return transport.API{Client: a.Client, BaseURL: cmp.Or(connection.BaseURL(), origin) + path, Secret: connection.Token()}
	}
	login := at("https://login.microsoftonline.com", transport.Path(connection["tenantId"], "oauth2", "v2.0", "token"))
	a.api = at("https://smba.trafficmanager.net", "/teams")
	a.api.BaseURL = strings.TrimSuffix(cmp.Or(connection["serviceUrl"], a.api.BaseURL), "/") + "/v3/conversations"
	a.api.Judge, a.api.Credential = judge, transport.Exchanged("Bearer", func(ctx context.Context) (string, time.Duration, error) {
		return login.Grant(ctx, url.Values{
			"grant_type": {"client_credentials"}, "client_id": {connection["appId"]}, "client_secret": {connection.Token()}, "scope": {issuer + "/.default"},
		})
	})
	a.keys = &transport.Keys{Source: at("https://login.botframework.com", "/v1/.well-known/keys"), Issuer: issuer, Audience: connection["appId"]}
	return a.Start(ctx, func(ctx context.Context) error { return a.Webhook(ctx, a.takePush) })
}

type adapter struct {
	*base.Adapter
	api  transport.API
	keys *transport.Keys
}

func judge(answer transport.Answer) *lifecycle.Failure {
	var body struct{ Error struct{ Code string } }
	readable := len(answer.Body) == 0 || json.Unmarshal(answer.Body, &body) == nil
	switch code := body.Error.Code; {
	case code == "ContentStreamNotAllowed":
		// That is the end of one stream, and no fault of the account's.
		return answer.Refused(lifecycle.KindInvalidPayload)
	case answer.Status == http.StatusPreconditionFailed:
		return answer.Refused(lifecycle.KindTransient)
	case !readable && answer.Status/100 == 2, code == "" && answer.Status == http.StatusNotFound:
		// A proxy's page does not prove that anything is done, or gone.
		return answer.Unclear()
	default:
		return answer.ByStatus()
	}
}
