package feishuadapter

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	cards     = "/cardkit/v1/cards"
	elementID = "answer"
)

// stream is the state of a streaming card.
type stream struct {
	Message place  `json:"message"`
	Card    string `json:"card"`
	// Sequence is that of the card's last change.
	Sequence int `json:"sequence"`
}

func (a *adapter) BeginStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	id, err := a.cardFor(ctx, request)
	if err != nil {
		return nil, transport.BeforePost(err)
	}
	entity := body("interactive", object{"type": "card", "data": object{"card_id": id}})
	posted, err := a.post(ctx, request.Message, request.Message.ReplyToID(), request.IdempotencyKey, entity)
	if err != nil {
		return nil, err
	}
	return json.Marshal(stream{Message: posted, Card: id})
}

// cardFor gives a repeated begin the same card. Its uuid gets the first message, and a new card
// would then stream where no one sees it.
func (a *adapter) cardFor(ctx context.Context, request lifecycle.StreamRequest) (string, error) {
	if id, made := a.cards.Get(request.IdempotencyKey); made {
		return id, nil
	}
	streaming := card(object{"tag": "markdown", "element_id": elementID, "content": units.StreamCommonMark(request)})
	streaming["config"] = object{"streaming_mode": true}
	var created struct {
		Data struct {
			ID string `json:"card_id"`
		}
	}
	if _, err := a.api.Do(ctx, transport.Call{Path: cards, JSON: object{"type": "card_json", "data": inString(streaming)}}, &created); err != nil {
		return "", err
	} else if created.Data.ID == "" {
		return "", transport.Unanswered(transport.ErrNoID)
	}
	return created.Data.ID, a.cards.Put(request.IdempotencyKey, created.Data.ID)
}

func (a *adapter) UpdateStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	s, err := a.show(ctx, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(s)
}

// FinalizeStream closes the card, which is then the final.
func (a *adapter) FinalizeStream(ctx context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	s, err := a.show(ctx, request)
	if err != nil {
		return nil, err
	}
	if _, err := a.api.Do(ctx, transport.Call{Method: http.MethodPatch, Path: cards + transport.Path(s.Card, "settings"), JSON: object{
		"settings": inString(object{"config": object{"streaming_mode": false}}), "sequence": s.Sequence + 1, "uuid": request.IdempotencyKey + "-close",
	}}, nil); err != nil {
		return nil, err
	}
	return s.Message.parts(lifecycle.UnitText), nil
}

// show puts the whole text so far into the card.
func (a *adapter) show(ctx context.Context, request lifecycle.StreamRequest) (stream, error) {
	s, err := units.ReadStream[stream](request)
	if err != nil {
		return s, err
	}
	s.Sequence++
	_, err = a.api.Do(ctx, transport.Call{Method: http.MethodPut, Path: cards + transport.Path(s.Card, "elements", elementID, "content"), JSON: object{
		"content": units.StreamCommonMark(request), "sequence": s.Sequence, "uuid": request.IdempotencyKey,
	}}, nil)
	return s, err
}

func (a *adapter) CancelStream(ctx context.Context, request lifecycle.StreamRequest) error {
	s, err := units.ReadStream[stream](request)
	if err != nil {
		return err
	}
	return a.Delete(ctx, lifecycle.DeleteRequest{Part: lifecycle.Part{PlatformMessageID: s.Message.ID}})
}
