package mattermostadapter

import (
	"context"
	"net/http"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// Edit patches the text alone, so that the post keeps the key and the origin of its send.
func (a *adapter) Edit(ctx context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	content, err := units.ReadEdit(request.Unit)
	if err != nil {
		return nil, err
	}
	id := request.Part.PlatformMessageID
	_, answer, err := a.write(ctx, transport.Call{
		Method: http.MethodPut, Path: transport.Path("posts", id, "patch"), JSON: map[string]string{"message": markdown.Source(content)},
	})
	if gone, err := a.explain(ctx, id, answer, err); err != nil {
		return nil, err
	} else if gone {
		return nil, answer.Refused(lifecycle.KindNotFound)
	}
	return []lifecycle.Part{request.Part}, nil
}

func (a *adapter) Delete(ctx context.Context, request lifecycle.DeleteRequest) error {
	id := request.Part.PlatformMessageID
	answer, err := a.api.Do(ctx, transport.Call{Method: http.MethodDelete, Path: transport.Path("posts", id)}, &struct{}{})
	_, err = a.explain(ctx, id, answer, err)
	return err
}

// explain finds out whether a change was refused because its post is gone, for which the
// server gives the same 403 as for any other reason.
func (a *adapter) explain(ctx context.Context, id string, answer transport.Answer, refusal error) (gone bool, err error) {
	if answer.Status != http.StatusForbidden {
		return false, refusal
	}
	if _, gone, err = a.find(ctx, id); gone || err != nil {
		return gone, err
	}
	return false, refusal
}
