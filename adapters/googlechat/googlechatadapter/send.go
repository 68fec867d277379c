package googlechatadapter

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// message is one in an answer or an event.
type message struct {
	Name, Text  string
	Thread      struct{ Name string }
	ThreadReply bool
	Sender      user
	Annotations []struct{ UserMention struct{ User user } }
}

type user struct{ Name, DisplayName, Type string }

// thread is empty for a message that starts its own.
func (m message) thread() string {
	if !m.ThreadReply {
		return ""
	}
	return m.Thread.Name
}

func (m message) parts(unit lifecycle.Unit) []lifecycle.Part {
	return []lifecycle.Part{{PlatformMessageID: m.Name, Kind: unit.Kind, ThreadID: m.thread()}}
}

// call makes a request to a resource, such as spaces/A/messages/B, that answers with a message.
func (a *adapter) call(ctx context.Context, resource string, call transport.Call) (m message, err error) {
	call.Path = pathOf(resource)
	if _, err = a.api.Do(ctx, call, &m); err == nil && m.Name == "" {
		err = transport.Unanswered(transport.ErrNoID)
	}
	return m, err
}

func pathOf(resource string) string { return transport.Path(strings.Split(resource, "/")...) }

// customID takes in the account, since another app in the space may use the same key.
func (a *adapter) customID(request lifecycle.SendRequest) string {
	return "client-" + strings.ToLower(lifecycle.WriteKey(a.Account.ID, request.IdempotencyKey))
}

func (a *adapter) findSent(ctx context.Context, request lifecycle.SendRequest) (message, error) {
	return a.call(ctx, request.Message.Target.ID+"/messages/"+a.customID(request), transport.Call{Method: http.MethodGet})
}

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	} else if content.File != nil {
		return nil, units.Invalid("a Chat app cannot upload a file without a user's login; put a link to it in the text")
	}
	body, query := bodyOf(content), url.Values{"requestId": {a.customID(request)}, "messageId": {a.customID(request)}}
	if thread, err := a.threadOf(ctx, request.Message); err != nil {
		return nil, err
	} else if thread != "" {
		// Without this option Chat ignores the thread.
		query.Set("messageReplyOption", "REPLY_MESSAGE_FALLBACK_TO_NEW_THREAD")
		body["thread"] = object{"name": thread}
	}
	if request.Message.Silent {
		query.Set("createMessageNotificationOptions.notificationType", "NOTIFICATION_TYPE_SILENT")
	}
	sent, err := a.call(ctx, request.Message.Target.ID+"/messages", transport.Call{Query: query, JSON: body})
	if transport.FailedAs(err, lifecycle.KindConflict) {
		// Chat has forgotten the request, and still has its message. A conflict with no parts is an unknown outcome.
		if found, lookUpErr := a.findSent(ctx, request); lookUpErr == nil {
			sent, err = found, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return sent.parts(request.Unit), nil
}

// threadOf asks Chat for the thread of a message that is answered, which its name need not tell.
func (a *adapter) threadOf(ctx context.Context, m lifecycle.Message) (string, error) {
	if m.Target.Kind == lifecycle.TargetDirect {
		return "", nil
	} else if m.ThreadID() != "" || m.ReplyToID() == "" {
		return m.ThreadID(), nil
	}
	answered, err := a.call(ctx, m.ReplyToID(), transport.Call{Method: http.MethodGet})
	if err != nil && !transport.FailedAs(err, lifecycle.KindNotFound) && !transport.FailedAs(err, lifecycle.KindPermission) {
		return "", transport.BeforePost(err)
	}
	return answered.Thread.Name, nil
}

func (a *adapter) Reconcile(ctx context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	switch sent, err := a.findSent(ctx, request.SendRequest); {
	case err == nil:
		return lifecycle.Finding{Status: lifecycle.FoundSent, Parts: sent.parts(request.Unit)}, nil
	case transport.FailedAs(err, lifecycle.KindNotFound):
		return lifecycle.Finding{Status: lifecycle.FoundNothing}, nil
	default:
		return transport.Unresolved(err)
	}
}

func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	}
	if _, err := a.call(ctx, request.Part.PlatformMessageID, transport.Call{
		Method: http.MethodPatch, Query: url.Values{"updateMask": {"text,accessory_widgets"}}, JSON: bodyOf(content),
	}); err != nil {
		return nil, err
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	_, err := a.api.Do(ctx, transport.Call{Method: http.MethodDelete, Path: pathOf(request.Part.PlatformMessageID)}, &struct{}{})
	return transport.UnlessGone(err)
}
