package matrixadapter

import (
	"context"
	"encoding/json"
	"slices"

	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// pass gives the gateway a room's messages, one at a time.
func (s *syncer) pass(ctx context.Context, room id.RoomID, events []*event.Event) error {
	for _, e := range events {
		content := messageIn(e)
		if content == nil {
			continue
		}
		normalized := s.normalize(room, e, content, e.Content.Raw)
		if content.RelatesTo.GetReplaceID() != "" {
			var err error
			if normalized, err = s.normalizeEdit(ctx, room, e, content); err != nil {
				return err
			}
		}
		if normalized.Class == lifecycle.ClassIgnore {
			continue
		}
		if _, err := s.Account.Gateway.Inbound(ctx, normalized); err != nil {
			return err
		}
	}
	return nil
}

// messageIn is nil for another type of event, and for a redacted or malformed message.
func messageIn(e *event.Event) *event.MessageEventContent {
	var content event.MessageEventContent
	if e == nil || e.ID == "" || e.Type.Type != event.EventMessage.Type || json.Unmarshal(e.Content.VeryRaw, &content) != nil || content.MsgType == "" {
		return nil
	}
	return &content
}

// normalize compares user ids whole and exactly: one that differs in case or in its
// server is another user's.
func (s *syncer) normalize(room id.RoomID, e *event.Event, content *event.MessageEventContent, raw map[string]any) lifecycle.Event {
	self, notice := e.Sender == s.api.UserID, content.MsgType == event.MsgNotice
	message := lifecycle.Message{
		ID:       e.ID.String(),
		Target:   lifecycle.Target{Kind: lifecycle.TargetGroup, ID: room.String(), ThreadID: content.RelatesTo.GetThreadParent().String()},
		Sender:   &lifecycle.Sender{ID: e.Sender.String(), IsSelf: self, IsBot: self || notice || s.ListedAsBot(e.Sender.String())},
		Payloads: []lifecycle.Payload{{Text: content.Body}},
		Origin:   units.ReadOrigin(raw[originKey]), Silent: notice, Timestamp: lifecycle.Millis(e.Timestamp),
	}
	if slices.Contains(s.Direct, room) {
		message.Target.Kind = lifecycle.TargetDirect
	} else if message.Target.ThreadID != "" {
		message.Target.Kind = lifecycle.TargetThread
	}
	// In a thread, a reply that is falling back is only for clients without threads.
	if answered := content.RelatesTo.GetNonFallbackReplyTo(); answered != "" {
		message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: answered.String()}
		message.Payloads[0].Text = event.TrimReplyFallbackText(content.Body)
	}
	return lifecycle.Event{Message: message, Class: lifecycle.ClassMessage, Mentioned: content.Mentions.Has(s.api.UserID)}
}

// normalizeEdit reads the original, since an edit names no thread, and a homeserver lets
// anyone send an edit of anything. The bot's own edits are not worth that request.
func (s *syncer) normalizeEdit(ctx context.Context, room id.RoomID, e *event.Event, edit *event.MessageEventContent) (lifecycle.Event, error) {
	invalid, content, originalID := lifecycle.Event{Class: lifecycle.ClassIgnore}, edit.NewContent, edit.RelatesTo.GetReplaceID()
	if content == nil {
		return invalid, nil
	}
	content.RelatesTo = nil
	if e.Sender != s.api.UserID {
		original, failure := s.standing(ctx, room, originalID)
		if failure != nil {
			return invalid, unlessHidden(failure)
		}
		first := messageIn(original)
		if first == nil || original.Sender != e.Sender || first.RelatesTo.GetReplaceID() != "" {
			return invalid, nil
		}
		content.RelatesTo = first.RelatesTo
	}
	raw, _ := e.Content.Raw[newContentKey].(map[string]any)
	normalized := s.normalize(room, e, content, raw)
	normalized.Class, normalized.Message.ID = lifecycle.ClassEdit, originalID.String()
	return normalized, nil
}
