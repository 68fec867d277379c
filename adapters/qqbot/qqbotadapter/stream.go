package qqbotadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// The values of input_state.
const (
	writing = 1
	done    = 10
)

// stream is the state of a native stream.
type stream struct {
	ID string `json:"id"`
	// Answers and Seq are the msg_id and msg_seq of all its writes.
	Answers string `json:"answers"`
	Seq     uint32 `json:"seq"`
	// Next is the index of the next write, and Sent the Markdown of the last.
	Next int    `json:"next"`
	Sent string `json:"sent"`
}

// BeginStream refuses where QQ has no streams, and the engine then sends the final alone.
func (a *adapter) BeginStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	s := stream{Answers: answered(request.Message), Seq: seqOf(request.IdempotencyKey)}
	if request.Message.Target.Kind != lifecycle.TargetDirect || s.Answers == "" {
		return nil, units.Invalid("QQ streams only an answer in a direct chat")
	}
	return a.writeChunk(ctx, request, s, writing)
}

// UpdateStream passes over a text that does not continue the stream, which QQ would refuse.
func (a *adapter) UpdateStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	s, err := units.ReadStream[stream](request)
	if err != nil || !strings.HasPrefix(units.StreamCommonMark(request), s.Sent) {
		return request.State, err
	}
	return a.writeChunk(ctx, request, s, writing)
}

// FinalizeStream fails for good if QQ refuses the text or the stream has timed out. The engine
// then sends the whole final as one message.
func (a *adapter) FinalizeStream(ctx context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	s, err := units.ReadStream[stream](request)
	if err == nil {
		_, err = a.writeChunk(ctx, request, s, done)
	}
	if err != nil {
		return nil, err
	}
	return []lifecycle.Part{{PlatformMessageID: s.ID, Kind: lifecycle.UnitText}}, nil
}

func (a *adapter) CancelStream(ctx context.Context, request lifecycle.StreamRequest) error {
	s, err := units.ReadStream[stream](request)
	if err != nil {
		return err
	}
	return a.Delete(ctx, lifecycle.DeleteRequest{Target: request.Message.Target, Part: lifecycle.Part{PlatformMessageID: s.ID}})
}

// writeChunk gives the stream's next state.
func (a *adapter) writeChunk(ctx context.Context, request lifecycle.StreamRequest, s stream, inputState int) (json.RawMessage, error) {
	s.Sent = units.StreamCommonMark(request)
	body := object{
		"input_mode": "replace", "input_state": inputState, "content_type": "markdown", "content_raw": s.Sent,
		"event_id": s.Answers, "msg_id": s.Answers, "msg_seq": s.Seq, "index": s.Next,
	}
	if s.ID != "" {
		body["stream_msg_id"] = s.ID
	}
	id, _, err := a.write(ctx, pathOf(request.Message.Target, "stream_messages"), body)
	if err != nil {
		return nil, err
	}
	s.ID, s.Next = cmp.Or(s.ID, id), s.Next+1
	return json.Marshal(s)
}
