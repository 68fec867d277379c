package qaadapter

import (
	"context"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/conform/conform/lifecycle"
)

const (
	pollWait   = 30 * time.Second
	errorPause = 100 * time.Millisecond
)

type poll struct {
	Ack    int   `json:"ack"`
	WaitMs int64 `json:"waitMs"`
}

type event struct {
	Number   int     `json:"number"`
	Type     string  `json:"type"`
	Chat     string  `json:"chat"`
	ChatKind string  `json:"chatKind"`
	Message  message `json:"message"`
}

// receive passes events on one at a time, so the last that was answered is the watermark.
func (a *adapter) receive(ctx context.Context) {
	var safe int
	for ctx.Err() == nil {
		page, failure := a.call(ctx, "events", poll{safe, pollWait.Milliseconds()})
		failed := failure != nil
		for _, e := range page.Events {
			if _, err := a.account.Gateway.Inbound(ctx, a.normalize(e)); err != nil {
				failed = true
				break
			}
			safe = e.Number
		}
		if failed {
			select {
			case <-time.After(max(errorPause, time.Duration(page.RetryAfterMs)*time.Millisecond)):
			case <-ctx.Done():
			}
		}
	}
}

var (
	classes     = map[string]lifecycle.Class{"posted": lifecycle.ClassMessage, "edited": lifecycle.ClassEdit, "deleted": lifecycle.ClassIgnore}
	targetKinds = map[string]lifecycle.TargetKind{"direct": lifecycle.TargetDirect, "group": lifecycle.TargetGroup, "forum": lifecycle.TargetChannel}
)

func (a *adapter) normalize(e event) lifecycle.Event {
	m, self := e.Message, a.account.Connection["userId"]
	normalized := lifecycle.Message{
		ID: m.ID, Target: lifecycle.Target{Kind: targetKinds[e.ChatKind], ID: e.Chat, ThreadID: m.Thread},
		Sender:   &lifecycle.Sender{ID: m.Sender, IsBot: m.FromBot, IsSelf: m.Sender == self},
		Payloads: []lifecycle.Payload{{Text: m.Text}},
	}
	if m.Thread != "" && e.ChatKind != "direct" {
		normalized.Target.Kind = lifecycle.TargetThread
	}
	if json.Unmarshal(m.Metadata.Origin, &normalized.Origin) != nil {
		normalized.Origin = nil
	}
	return lifecycle.Event{Message: normalized, Class: classes[e.Type], Mentioned: slices.Contains(m.Mentions, self)}
}
