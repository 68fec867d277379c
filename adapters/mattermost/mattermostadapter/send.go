package mattermostadapter

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	keyProp    = "delivery_key"
	originProp = "origin"
)

type post struct {
	ID            string         `json:"id,omitempty"`
	CreateAt      int64          `json:"create_at,omitempty"`
	UserID        string         `json:"user_id,omitempty"`
	ChannelID     string         `json:"channel_id"`
	RootID        string         `json:"root_id,omitempty"`
	Type          string         `json:"type,omitempty"`
	Message       string         `json:"message"`
	Props         map[string]any `json:"props,omitempty"`
	FileIDs       []string       `json:"file_ids,omitempty"`
	PendingPostID string         `json:"pending_post_id,omitempty"`
}

func (p post) parts(kind lifecycle.UnitKind) []lifecycle.Part {
	return []lifecycle.Part{{PlatformMessageID: p.ID, Kind: kind, ThreadID: p.RootID}}
}

// keyOf takes in the account, since the server has one cache of keys for all its users.
func (a *adapter) keyOf(request lifecycle.SendRequest) string {
	return lifecycle.WriteKey(a.Account.ID, request.IdempotencyKey)
}

// Send puts a reply into the thread of the post that it answers, which is all that Mattermost has.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	message, key := request.Message, a.keyOf(request)
	draft := &post{
		ChannelID: message.Target.ID, RootID: cmp.Or(message.ThreadID(), message.ReplyToID()),
		Message: markdown.Source(content), PendingPostID: key, Props: map[string]any{keyProp: key},
	}
	if message.Origin != nil {
		draft.Props[originProp] = message.Origin
	}
	if content.File != nil {
		if draft.FileIDs, err = a.upload(ctx, draft.ChannelID, *content.File); err != nil {
			return nil, transport.BeforePost(err)
		}
	}
	create := transport.Call{Path: "/posts", JSON: draft}
	if message.Silent {
		create.Query = url.Values{"silent": {"true"}}
	}
	created, answer, err := a.write(ctx, create)
	if errorID(answer) == "api.post.create_post.root_id.app_error" && message.ThreadID() == "" {
		// The post that is answered is itself a reply, or is gone.
		answered, _, lookErr := a.find(ctx, draft.RootID)
		if lookErr != nil {
			return nil, transport.BeforePost(lookErr)
		}
		draft.RootID = answered.RootID
		created, _, err = a.write(ctx, create)
	}
	if err != nil {
		return nil, err
	}
	return created.parts(request.Unit.Kind), nil
}

// write makes a call that is answered with a post.
func (a *adapter) write(ctx context.Context, call transport.Call) (written post, answer transport.Answer, err error) {
	if answer, err = a.api.Do(ctx, call, &written); err == nil && written.ID == "" {
		err = transport.Unanswered(transport.ErrNoID)
	}
	return written, answer, err
}

func (a *adapter) find(ctx context.Context, id string) (found post, gone bool, err error) {
	answer, err := a.get(ctx, &found, "posts", id)
	if errorID(answer) == "app.post.get.app_error" && answer.Status == http.StatusNotFound {
		return post{}, true, nil
	}
	return found, false, err
}

func (a *adapter) upload(ctx context.Context, channel string, source lifecycle.Attachment) ([]string, error) {
	file, err := attachment.Load(ctx, a.Client, source)
	if err != nil {
		return nil, err
	}
	var uploaded struct {
		Files []struct{ ID string } `json:"file_infos"`
	}
	if _, err := a.api.Do(ctx, transport.Call{
		Path: "/files", Form: url.Values{"channel_id": {channel}},
		File: &transport.File{Field: "files", Name: file.Name, MimeType: file.MimeType, Data: file.Data},
	}, &uploaded); err != nil {
		return nil, err
	} else if len(uploaded.Files) == 0 {
		return nil, transport.Unanswered(transport.ErrNoID)
	}
	return []string{uploaded.Files[0].ID}, nil
}
