package teamsadapter

import (
	"context"
	"encoding/json"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// stream is the state of a native stream.
type stream struct {
	ID       string `json:"streamId"`
	Sequence int    `json:"streamSequence"`
}

// next counts one more chunk, and gives it. A chunk holds all the text so far.
func (s *stream) next(request lifecycle.StreamRequest) activity {
	s.Sequence++
	info, text := object{"type": "streaminfo", "streamType": "streaming", "streamSequence": s.Sequence}, request.Text
	if s.ID != "" {
		info["streamId"] = s.ID
	}
	if payloads := request.Message.Payloads; len(payloads) > 0 && payloads[0].Format == lifecycle.Markdown {
		text = richtext.Markdown(text).String()
	}
	return activity{Type: "typing", Text: text, TextFormat: "plain", Entities: []object{info}}
}

// BeginStream refuses where Teams has no streams, and the engine then keeps a draft.
func (a *adapter) BeginStream(ctx context.Context, request lifecycle.StreamRequest) (_ json.RawMessage, err error) {
	if request.Message.Target.Kind != lifecycle.TargetDirect {
		return nil, units.Invalid("Teams streams only in a personal chat")
	}
	var s stream
	if s.ID, err = a.post(ctx, request.Message, s.next(request)); err != nil {
		return nil, err
	}
	return json.Marshal(s)
}

// UpdateStream may repeat the number of a chunk whose answer was lost. Teams then drops it, and
// the next one puts that right.
func (a *adapter) UpdateStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	s, err := units.ReadStream[stream](request)
	if err != nil {
		return nil, err
	}
	if err := a.extend(ctx, request, s.next(request)); err != nil {
		return nil, err
	}
	return json.Marshal(s)
}

func (a *adapter) extend(ctx context.Context, request lifecycle.StreamRequest, chunk activity) error {
	_, err := a.api.Do(ctx, transport.Call{Path: activitiesOf(request.Message.Target.ID, ""), JSON: chunk}, nil)
	return err
}

// FinalizeStream edits the final into a stream that has ended, by its time or by an earlier try.
func (a *adapter) FinalizeStream(ctx context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	s, err := units.ReadStream[stream](request)
	if err != nil {
		return nil, err
	} else if len(request.Units) == 0 {
		return nil, units.Invalid("a stream cannot end with no text")
	}
	content, err := units.Read(request.Units[0])
	if err != nil {
		return nil, err
	}
	final, part := messageOf(content), lifecycle.Part{PlatformMessageID: s.ID, Kind: lifecycle.UnitText, EditToken: request.Message.ReplyToID()}
	final.quote(part.EditToken)
	final.Entities = append(final.Entities, object{"type": "streaminfo", "streamType": "final", "streamId": s.ID})
	switch err := a.extend(ctx, request, final); {
	case err == nil:
		return []lifecycle.Part{part}, nil
	case lifecycle.FailureOf(err).Kind == lifecycle.KindInvalidPayload:
		return a.Edit(ctx, lifecycle.EditRequest{Message: request.Message, Part: part, Unit: request.Units[0]})
	default:
		return nil, err
	}
}

func (a *adapter) CancelStream(ctx context.Context, request lifecycle.StreamRequest) error {
	s, err := units.ReadStream[stream](request)
	if err != nil {
		return err
	}
	return a.Delete(ctx, lifecycle.DeleteRequest{Target: request.Message.Target, Part: lifecycle.Part{PlatformMessageID: s.ID}})
}
