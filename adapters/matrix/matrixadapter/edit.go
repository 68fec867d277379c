package matrixadapter

import (
	"context"
	"errors"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var errRedacted = errors.New("the message has been redacted")

// Edit returns the part as it was. The edit is an event with an id of its own,
// but later edits and redactions must name the original.
func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	}
	original := id.EventID(request.Part.PlatformMessageID)
	// A homeserver accepts an edit of a redacted event, and no one sees it.
	if _, failure := a.standing(ctx, id.RoomID(request.Message.Target.ID), original); failure != nil {
		return nil, transport.BeforePost(failure)
	}
	message := textEvent(content, request.Message.Silent)
	message.SetEdit(original)
	if _, err := a.post(ctx, request.Message, message, request.IdempotencyKey); err != nil {
		return nil, err
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	_, err := a.eventID(a.api.RedactEvent(ctx, id.RoomID(request.Target.ID), id.EventID(request.Part.PlatformMessageID),
		mautrix.ReqRedact{TxnID: request.IdempotencyKey}))
	return transport.UnlessGone(err)
}

// standing reads a message, and fails as not_found if it is gone.
func (a *adapter) standing(ctx context.Context, room id.RoomID, message id.EventID) (*event.Event, *lifecycle.Failure) {
	found, err := a.api.GetEvent(ctx, room, message)
	switch {
	case err != nil:
		return nil, a.failure(err)
	case found == nil || found.ID == "":
		return nil, a.failure(transport.ErrNoID)
	case len(found.Content.Raw) == 0:
		return nil, transport.Refused(lifecycle.KindNotFound, errRedacted, "")
	default:
		return found, nil
	}
}
