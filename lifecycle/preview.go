package lifecycle

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// previewPauseMs is the least time between two writes to one preview.
const previewPauseMs = 1000

func (i Intent) previewKey(write ...any) string {
	return WriteKey(i.ID, "preview", fmt.Sprintln(i.Live.Round, write))
}

func (t *lease) streamRequest(message Message, key string) StreamRequest {
	live := t.intent.Live
	request := StreamRequest{Message: message, State: live.Stream, IdempotencyKey: key}
	if request.State == nil {
		request.State, _ = json.Marshal(struct {
			Mode         LiveMode `json:"mode"`
			StaleAfterMs int64    `json:"staleAfterMs,omitempty"`
		}{live.Mode, live.StaleAfterMs})
	}
	if len(message.Payloads) > 0 {
		request.Text = message.Payloads[0].Text
	}
	return request
}

// preview shows the latest text. It is only a courtesy, so an update that fails is dropped.
func (t *lease) preview(ctx context.Context) error {
	i, message := &t.intent, t.intent.Message
	message.Payloads = []Payload{t.draft}
	hash := WriteKey(t.draft.Text)
	if limit := t.capabilities.Text.MaxLength; limit > 0 && utf8.RuneCountInString(t.draft.Text) > limit {
		i.Live.Halted = true
	}
	if i.Live.Halted || hash == i.Live.LastRenderedHash || strings.TrimSpace(t.draft.Text) == "" {
		return t.save(Unsynced)
	}
	var unit *Unit
	if i.Live.Mode != LiveNative {
		batch, err := Render(ctx, t.adapter, RenderRequest{Message: message})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil || len(batch.Units) != 1 {
			i.Live.Halted = true
			return t.save(Unsynced)
		}
		unit = &batch.Units[0]
	}
	i.Live.Writes++
	i.Live.LastRenderedHash = hash
	if !i.Live.Shows() {
		i.Live.Opening = &Opening{Message: message, Unit: unit}
		return t.open(ctx)
	}
	return t.update(ctx, message, unit)
}

func (t *lease) update(ctx context.Context, message Message, unit *Unit) error {
	i, live := &t.intent, &t.intent.Live
	var err error
	if key := i.previewKey(live.Writes); live.Stream != nil {
		var state json.RawMessage
		if state, err = t.adapter.UpdateStream(ctx, t.streamRequest(message, key)); err == nil && len(state) > 0 {
			live.Stream = state
		}
	} else {
		var parts []Part
		parts, err = t.adapter.Edit(ctx, EditRequest{Message: message.Envelope(), Part: live.Receipt.Parts[0], Unit: *unit, IdempotencyKey: key})
		if err == nil && len(parts) > 0 {
			t.keepDraft(parts)
		}
	}
	t.afterPreviewWrite(err)
	if err != nil {
		// One that may still land must not land on the final, and one that was refused for
		// its content says nothing against the next.
		failure := FailureOf(err)
		unchanged := failure.Kind == KindConflict && live.Stream == nil
		if !unchanged && (failure.Sent != SentNo || !failure.Kind.Retryable() && failure.Kind != KindInvalidPayload) {
			live.spoil()
		}
	}
	return t.saveOutcome()
}

func (t *lease) keepDraft(parts []Part) {
	live := &t.intent.Live
	live.Receipt = newReceipt(mergeParts(nil, parts, UnitText), t.engine.now())
	if len(parts) != 1 || parts[0].PlatformMessageID == "" && parts[0].EditToken == "" {
		live.spoil()
	}
}

// afterPreviewWrite sets when the next write may be.
func (t *lease) afterPreviewWrite(err error) {
	i := &t.intent
	i.Progress, i.Failure, i.NextAttemptAt = Progress{}, nil, 0
	if err != nil {
		i.Live.LastRenderedHash = ""
		if failure := FailureOf(err); failure.Kind.Retryable() && i.Status != StatusCancelled || failure.RetryAfterMs > 0 {
			i.Failure = failure
			t.backOff(failure)
		}
		i.Setbacks = 0
	}
	if i.Live.Stage == StageWriting {
		i.NextAttemptAt = max(i.NextAttemptAt, t.engine.now()+previewPauseMs)
	}
}
