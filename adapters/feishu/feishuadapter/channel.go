package feishuadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/state"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// A request holds 30 KB, and a code point takes up to 7 bytes in JSON that is inside JSON.
	maxText = 4000
	// Feishu remembers a uuid for an hour.
	keyWindow = 50 * time.Minute
	// An edit notifies no one, so a preview this old gives way to a new message.
	staleAfter = time.Minute
)

func layout() units.Layout {
	l := units.PlainOrCommonMark(maxText)
	l.FitsCard, l.Voice = l.FitsText, true
	return l
}

// Channel opens Feishu bots. A connection needs baseUrl, appId, and the app secret as token. To
// receive, it also needs botOpenId, and with the setting {"webhook": true}, encryptKey.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "feishu-reference",
		Platform: "feishu",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
			Cards:       true,
			Threads:     lifecycle.ThreadCapabilities{Reply: true, Topic: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, NativeStream: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{
				IdempotencyKey: true, IdempotencyWindowMs: keyWindow.Milliseconds(), RetryAfter: true, ReceiptRequired: true, Fallback: true, Direct: true,
			},
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open waits for no request, so it works while Feishu is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (_ lifecycle.Adapter, err error) {
	a, connection := &adapter{}, account.Connection
	a.Adapter = base.New(a, layout(), account, c.HTTPClient)
	if err := a.Require("to reach Feishu", "baseUrl", "appId", "token"); err != nil {
		return nil, err
	} else if a.cards, err = state.OpenRecent[string](account, "cards"); err != nil {
		return nil, err
	}
	a.bySecret = transport.API{Client: a.Client, BaseURL: connection.BaseURL(), Secret: connection.Token(), Judge: judge}
	a.api = transport.API{Client: a.Client, BaseURL: connection.BaseURL() + "/open-apis", Credential: transport.Exchanged("Bearer", a.fetchToken), Judge: judge}
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	// bySecret makes the calls that carry the app's secret instead of a token.
	api, bySecret transport.API
	// cards holds the card that was made for each stream, by the key of its begin.
	cards *state.Recent[string]
}

type object = map[string]any

func (a *adapter) fetchToken(ctx context.Context) (string, time.Duration, error) {
	var issued struct {
		Token  string `json:"tenant_access_token"`
		Expire int
	}
	_, err := a.bySecret.Do(ctx, transport.Call{
		Path: "/open-apis/auth/v3/tenant_access_token/internal", JSON: object{"app_id": a.Account.Connection["appId"], "app_secret": a.Account.Connection.Token()},
	}, &issued)
	return issued.Token, time.Duration(issued.Expire) * time.Second, err
}

// kinds holds the codes that do not mean a bad request, though most come with HTTP 400.
var kinds = map[int]lifecycle.FailureKind{
	10003: lifecycle.KindAuth, 10014: lifecycle.KindAuth, 99991661: lifecycle.KindAuth, 99991663: lifecycle.KindAuth,
	230002: lifecycle.KindPermission, 230013: lifecycle.KindPermission, 230071: lifecycle.KindPermission, 230072: lifecycle.KindPermission,
	230011: lifecycle.KindNotFound, 230019: lifecycle.KindNotFound, 230110: lifecycle.KindNotFound, 231003: lifecycle.KindNotFound,
	200850: lifecycle.KindNotFound, 300309: lifecycle.KindNotFound,
	230049: lifecycle.KindConflict, 300317: lifecycle.KindConflict,
	230020: lifecycle.KindRateLimit, 99991400: lifecycle.KindRateLimit,
}

func judge(answer transport.Answer) *lifecycle.Failure {
	var verdict struct{ Code *int }
	if json.Unmarshal(answer.Body, &verdict) != nil || verdict.Code == nil || answer.Status >= http.StatusInternalServerError {
		return answer.Unclear()
	} else if *verdict.Code == 0 {
		return nil
	}
	failure := answer.Refused(cmp.Or(kinds[*verdict.Code], lifecycle.KindInvalidPayload))
	if seconds, err := strconv.ParseInt(answer.Header.Get("X-Ogw-Ratelimit-Reset"), 10, 32); err == nil && failure.Kind == lifecycle.KindRateLimit {
		failure.RetryAfterMs = seconds * 1000
	}
	return failure
}
