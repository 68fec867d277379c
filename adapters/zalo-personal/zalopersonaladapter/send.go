package zalopersonaladapter

import (
	"context"
	"encoding/json"
	"net/url"
	"time"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// Send goes by the target's kind, since the id of a group looks like that of a person.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	} else if content.File != nil {
		return nil, units.Invalid("this adapter sends no files; put a link to it in the text")
	}
	s, err := a.login(ctx)
	if err != nil {
		return nil, err
	}
	address, params := s.Services.Chat[0]+"/api/message/sms", object{"message": content.Text, "clientId": time.Now().UnixMilli(), "ttl": 0}
	if target := request.Message.Target; target.Kind == lifecycle.TargetDirect {
		params["toid"], params["imei"] = target.ID, a.Account.Connection["imei"]
	} else {
		address, params["grid"], params["visibility"] = s.Services.Group[0]+"/api/group/sendmsg", target.ID, 0
	}
	var sent struct{ MsgID json.Number }
	if err := a.call(ctx, s.key, transport.Call{Path: address, Query: versioned(), Form: url.Values{"params": {sealParams(s.key, params)}}}, &sent); err != nil {
		return nil, err
	} else if sent.MsgID == "" {
		return nil, transport.Unanswered(transport.ErrNoID)
	}
	return []lifecycle.Part{{PlatformMessageID: sent.MsgID.String(), Kind: request.Unit.Kind}}, nil
}
