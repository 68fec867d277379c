package synologychatadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strconv"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

type payload struct {
	Text    string `json:"text,omitempty"`
	FileURL string `json:"file_url,omitempty"`
	UserIDs []int  `json:"user_ids"`
}

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	target := request.Message.Target.ID
	user, err := strconv.Atoi(target)
	if err != nil {
		return nil, units.Invalid(strconv.Quote(target) + " is not the id of a Synology Chat user")
	}
	message := payload{Text: cmp.Or(content.Markup, escape(content.Text)), UserIDs: []int{user}}
	if content.File != nil {
		if message.FileURL = content.File.URL; message.FileURL == "" {
			return nil, units.Invalid("Synology Chat takes no upload; give the file a URL that the server can fetch")
		}
	}
	// Text and numbers always encode.
	encoded, _ := json.Marshal(message)
	var sent struct {
		Data struct {
			Succ struct {
				Posts map[int]json.Number `json:"user_id_post_map"`
			}
		}
	}
	if _, err := a.api.Do(ctx, transport.Call{
		Path:  "/webapi/entry.cgi",
		Query: url.Values{"api": {"SYNO.Chat.External"}, "method": {"chatbot"}, "version": {"2"}, "token": {a.Account.Connection.Token()}},
		Form:  url.Values{"payload": {string(encoded)}},
	}, &sent); err != nil {
		return nil, err
	}
	id := sent.Data.Succ.Posts[user]
	if id == "" {
		return nil, transport.Unanswered(transport.ErrNoID)
	}
	return []lifecycle.Part{{PlatformMessageID: id.String(), Kind: request.Unit.Kind}}, nil
}

// judge reads the body, since Chat refuses with the status of a success.
func judge(answer transport.Answer) *lifecycle.Failure {
	var outcome struct {
		Success bool
		Error   struct{ Code int }
	}
	if failure := answer.ByStatus(); failure != nil {
		return failure
	} else if json.Unmarshal(answer.Body, &outcome) == nil && outcome.Success {
		return nil
	}
	switch outcome.Error.Code {
	case 105, 404:
		return answer.Refused(lifecycle.KindAuth)
	case 411:
		return answer.Refused(lifecycle.KindRateLimit)
	case 102:
		return answer.Refused(lifecycle.KindTransient)
	case 101, 117, 120, 409, 410, 800:
		return answer.Refused(lifecycle.KindInvalidPayload)
	default:
		return answer.Unclear()
	}
}
