package feishuadapter

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const messages = "/im/v1/messages"

// place is where a message is, in an answer and in an event.
type place struct {
	ID    string `json:"message_id"`
	Chat  string `json:"chat_id"`
	Root  string `json:"root_id"`
	Topic string `json:"thread_id"`
}

// thread names a topic by its first message, since only a reply to a message can post in one.
func (p place) thread() string {
	if p.Topic == "" {
		return ""
	}
	return p.Root
}

func (p place) parts(kind lifecycle.UnitKind) []lifecycle.Part {
	return []lifecycle.Part{{PlatformMessageID: p.ID, Kind: kind, ThreadID: p.thread()}}
}

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	body, err := a.bodyOf(ctx, request.Unit)
	if err != nil {
		return nil, transport.BeforePost(err)
	}
	posted, err := a.post(ctx, request.Message, units.ReplyToID(request), request.IdempotencyKey, body)
	if err != nil {
		return nil, err
	}
	return posted.parts(request.Unit.Kind), nil
}

// post goes on without its reply target if that has been recalled.
func (a *adapter) post(ctx context.Context, message lifecycle.Message, replyTo, key string, body object) (place, error) {
	body["uuid"] = key
	call, thread := transport.Call{Path: messages, JSON: body}, message.ThreadID()
	if parent := cmp.Or(replyTo, thread); parent != "" {
		call.Path, body["reply_in_thread"] = messages+transport.Path(parent, "reply"), thread != ""
	} else {
		delete(body, "reply_in_thread")
		call.Query, body["receive_id"] = url.Values{"receive_id_type": {"chat_id"}}, message.Target.ID
	}
	var posted struct{ Data place }
	_, err := a.api.Do(ctx, call, &posted)
	if replyTo != "" && transport.FailedAs(err, lifecycle.KindNotFound) {
		return a.post(ctx, message, "", key, body)
	} else if err == nil && posted.Data.ID == "" {
		err = transport.Unanswered(transport.ErrNoID)
	}
	return posted.Data, err
}

func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	} else if len(content.Buttons) > 0 {
		return nil, units.Invalid("an edit cannot make a text into a card; send it as a new message")
	}
	edit := transport.Call{Method: http.MethodPut, Path: messages + transport.Path(request.Part.PlatformMessageID), JSON: textBody(content)}
	if _, err := a.api.Do(ctx, edit, nil); err != nil {
		return nil, err
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	_, err := a.api.Do(ctx, transport.Call{Method: http.MethodDelete, Path: messages + transport.Path(request.Part.PlatformMessageID)}, nil)
	return transport.UnlessGone(err)
}
