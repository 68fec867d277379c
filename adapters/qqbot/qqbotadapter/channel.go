package qqbotadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// QQ states no limit. This many code points are known to pass.
const maxText = 4000

func layout() units.Layout {
	l := units.PlainOrCommonMark(maxText)
	l.Voice = true
	return l
}

// Channel opens QQ bots. A connection needs baseUrl, appId, and the client secret as token.
// The real service gives its access tokens on another host, which is then tokenUrl.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "qqbot-reference",
		Platform: "qqbot",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
			Threads:     lifecycle.ThreadCapabilities{Reply: true},
			Live:        lifecycle.LiveCapabilities{Delete: true, NativeStream: true},
			Delivery:    lifecycle.DeliveryCapabilities{ReceiptRequired: true, Fallback: true, Direct: true},
			Receive:     lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open works while QQ is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{}
	a.Adapter = base.New(a, layout(), account, c.HTTPClient)
	if err := a.Require("to reach QQ", "baseUrl", "appId", "token"); err != nil {
		return nil, err
	}
	a.api = transport.API{Client: a.Client, BaseURL: account.Connection.BaseURL(), Credential: transport.Exchanged("QQBot", a.fetchToken), Judge: judge}
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	api transport.API
}

func (a *adapter) fetchToken(ctx context.Context) (string, time.Duration, error) {
	connection := a.Account.Connection
	var issued struct {
		Token   string      `json:"access_token"`
		Seconds json.Number `json:"expires_in"`
	}
	issuer := transport.API{Client: a.Client, BaseURL: cmp.Or(connection["tokenUrl"], connection.BaseURL()), Secret: connection.Token()}
	_, err := issuer.Do(ctx, transport.Call{
		Path: "/app/getAppAccessToken", JSON: map[string]string{"appId": connection["appId"], "clientSecret": connection.Token()},
	}, &issued)
	if err == nil && issued.Token == "" {
		err = transport.Refused(lifecycle.KindAuth, errors.New("QQ gave no access token: check appId and the client secret"))
	}
	seconds, _ := issued.Seconds.Int64()
	return issued.Token, time.Duration(seconds) * time.Second, err
}

// kinds holds the codes that mean something else than their HTTP status does. Each that is
// not_found says that a msg_id is of no more use.
var kinds = map[int]lifecycle.FailureKind{
	11243: lifecycle.KindAuth, 11244: lifecycle.KindAuth,
	40034102: lifecycle.KindPermission, 40054013: lifecycle.KindPermission, 40064004: lifecycle.KindPermission,
	304103: lifecycle.KindNotFound, 40034005: lifecycle.KindNotFound, 40034024: lifecycle.KindNotFound, 40034128: lifecycle.KindNotFound,
	40007: lifecycle.KindInvalidPayload, 40054005: lifecycle.KindConflict,
	22009: lifecycle.KindRateLimit, 304082: lifecycle.KindTransient,
}

// kindOf is empty for an answer that has none of those codes.
func kindOf(answer transport.Answer) lifecycle.FailureKind {
	var refusal struct{ Code int }
	_ = json.Unmarshal(answer.Body, &refusal)
	return kinds[refusal.Code]
}

func judge(answer transport.Answer) *lifecycle.Failure {
	if kind := kindOf(answer); kind != "" {
		return answer.Refused(kind)
	}
	return answer.ByStatus()
}
