package zaloadapter

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// maxText is in UTF-16 units, the stricter of the ways in which Zalo may count.
const maxText = 2000

var (
	fits   = richtext.FitsIn(maxText, richtext.UTF16, richtext.Text.Plain)
	layout = units.Layout{FitsText: fits, FitsCaption: fits}
)

// Channel opens Zalo bots. A connection needs baseUrl and token. With the setting
// {"webhook": true} it takes pushes instead of polling, and also needs webhookSecret.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "zalo-reference",
		Platform: "zalo",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true},
			Attachments: lifecycle.AttachmentCapabilities{RemoteURL: true},
			Delivery:    lifecycle.DeliveryCapabilities{ReceiptRequired: true, Direct: true},
			Receive:     lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckImmediate, Reason: "platform-contract"}},
		},
	}
}

// Open waits for no request, so it works while Zalo is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a, token := &adapter{}, account.Connection.Token()
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to reach Zalo", "baseUrl", "token"); err != nil {
		return nil, err
	}
	a.api = transport.API{Client: a.Client, BaseURL: account.Connection.BaseURL() + "/bot" + token, Secret: token, Judge: judge}
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	api transport.API
}

type verdict struct {
	OK   bool
	Code int `json:"error_code"`
}

func verdictOf(answer transport.Answer) (v verdict) {
	_ = json.Unmarshal(answer.Body, &v)
	return v
}

// judge goes by the body, since an error may come with HTTP 200.
func judge(answer transport.Answer) *lifecycle.Failure {
	v := verdictOf(answer)
	switch kind := transport.KindOfStatus(v.Code); {
	case v.OK:
		return nil
	// Zalo lists 403 as an error of its own servers.
	case kind == lifecycle.KindTransient || v.Code == http.StatusForbidden:
		return answer.Unclear()
	default:
		return answer.Refused(kind)
	}
}

// Send posts a text, or a photo that Zalo fetches by itself.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	chat := request.Message.Target.ID
	call := transport.Call{Path: "/sendMessage", JSON: map[string]string{"chat_id": chat, "text": content.Text}}
	if file := content.File; file != nil {
		if file.Kind != lifecycle.AttachmentImage || file.URL == "" {
			return nil, units.Invalid("Zalo takes no file but an image, and that only by its URL")
		}
		call = transport.Call{Path: "/sendPhoto", JSON: map[string]string{"chat_id": chat, "photo": file.URL, "caption": content.Text}}
	}
	var sent struct{ Result message }
	if _, err := a.api.Do(ctx, call, &sent); err != nil {
		return nil, err
	} else if sent.Result.ID == "" {
		return nil, transport.Unanswered(transport.ErrNoID)
	}
	return []lifecycle.Part{{PlatformMessageID: sent.Result.ID, Kind: request.Unit.Kind}}, nil
}
