package teamsadapter

import (
	"context"
	"net/http"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// threadMark joins a channel's id and that of a thread's first message into a conversation's id.
const threadMark = ";messageid="

func activitiesOf(chat, thread string) string {
	if thread != "" {
		chat += threadMark + thread
	}
	return transport.Path(chat, "activities")
}

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	}
	pieces, quoted := []units.Content{content}, units.ReplyToID(request)
	if quoted != "" && len(content.Buttons) > 0 {
		// A card cannot hold a quote, so its text goes ahead of it.
		pieces = []units.Content{{Text: content.Text, Markup: content.Markup}, {Buttons: content.Buttons}}
	}
	return units.PostEach(request, pieces, func(_ int, piece units.Content) (part lifecycle.Part, err error) {
		message := messageOf(piece)
		if piece.File != nil {
			if err := message.attach(ctx, a.Client, *piece.File); err != nil {
				return part, err
			}
		}
		message.quote(quoted)
		part = lifecycle.Part{Kind: request.Unit.Kind, ThreadID: request.Message.ThreadID(), EditToken: quoted}
		part.PlatformMessageID, err = a.post(ctx, request.Message, message)
		return part, err
	})
}

func (a *adapter) post(ctx context.Context, to lifecycle.Message, message activity) (id string, err error) {
	var created struct{ ID string }
	if _, err = a.api.Do(ctx, transport.Call{Path: activitiesOf(to.Target.ID, to.ThreadID()), JSON: message}, &created); err == nil && created.ID == "" {
		err = transport.Unanswered(transport.ErrNoID)
	}
	return created.ID, err
}

// Edit repeats the quote, whose id is the edit token, since an update takes the place of the whole activity.
func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	} else if request.Part.Kind == lifecycle.UnitMedia {
		return nil, units.Invalid("an edit would remove the message's image")
	}
	message := messageOf(content)
	message.quote(request.Part.EditToken)
	if err := a.change(ctx, request.Message.Target, request.Part, transport.Call{Method: http.MethodPut, JSON: message}); err != nil {
		return nil, err
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	return transport.UnlessGone(a.change(ctx, request.Target, request.Part, transport.Call{Method: http.MethodDelete}))
}

func (a *adapter) change(ctx context.Context, target lifecycle.Target, part lifecycle.Part, call transport.Call) error {
	call.Path = activitiesOf(target.ID, part.ThreadID) + transport.Path(part.PlatformMessageID)
	_, err := a.api.Do(ctx, call, nil)
	return err
}
