package qaadapter

import (
	"context"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/conform/conform/lifecycle"
)

// stream is the state of a native stream.
type stream struct {
	Part  lifecycle.Part `json:"part"`
	Shown string         `json:"shown"`
}

func streamOf(request lifecycle.StreamRequest) (s stream, p params, err error) {
	if err := json.Unmarshal(request.State, &s); err != nil {
		return s, p, invalid(err)
	}
	return s, params{Chat: request.Message.Target.ID, ID: s.Part.PlatformMessageID, Key: request.IdempotencyKey}, nil
}

func (a *adapter) BeginStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	p := placed(request.Message, request.IdempotencyKey, true)
	p.Text, p.Stream = request.Text, true
	posted, failure := a.call(ctx, "post", p)
	if failure != nil {
		return nil, failure
	}
	return json.Marshal(stream{posted.part(0), request.Text})
}

func (a *adapter) UpdateStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	s, p, err := streamOf(request)
	if err != nil {
		return nil, err
	}
	var continues bool
	if p.Text, continues = strings.CutPrefix(request.Text, s.Shown); !continues {
		return request.State, nil
	}
	if _, failure := a.call(ctx, "append", p); failure != nil {
		return nil, failure
	}
	return json.Marshal(stream{s.Part, request.Text})
}

func (a *adapter) FinalizeStream(ctx context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	s, p, err := streamOf(request)
	if err != nil {
		return nil, err
	}
	if p.content, err = soleText(request.Units[0]); err != nil {
		return nil, err
	}
	if _, failure := a.call(ctx, "stop", p); failure != nil {
		return nil, failure
	}
	return []lifecycle.Part{s.Part}, nil
}

func (a *adapter) CancelStream(ctx context.Context, request lifecycle.StreamRequest) error {
	s, _, err := streamOf(request)
	if err != nil {
		return err
	}
	return a.Delete(ctx, lifecycle.DeleteRequest{Target: request.Message.Target, Part: s.Part, IdempotencyKey: request.IdempotencyKey})
}
