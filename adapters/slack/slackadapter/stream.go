package slackadapter

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/slack-go/slack"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// stream is the state of a native stream.
type stream struct {
	TS string `json:"ts"`
	// Sent is the Markdown that Slack has been given so far.
	Sent string `json:"sent"`
}

func streamOf(request lifecycle.StreamRequest) (s stream, err error) {
	if json.Unmarshal(request.State, &s) != nil || s.TS == "" {
		return s, units.Invalid("the state is not that of a stream which this adapter began")
	}
	return s, nil
}

// delta is what takes the stream to source, which must continue it: a stream can only grow.
func (s stream) delta(source string) (delta string, continues bool) {
	if delta, continues = strings.CutPrefix(source, s.Sent); !continues {
		return "", false
	}
	return delta, true
}

// BeginStream refuses where Slack has no streams, and the engine then keeps a draft.
func (a *adapter) BeginStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	message, source := request.Message, draftOf(request).source()
	if threadOf(message) == "" {
		return nil, units.Invalid("Slack streams only in a thread")
	}
	options := []slack.MsgOption{slack.MsgOptionStartStream(), slack.MsgOptionTS(threadOf(message)), slack.MsgOptionMarkdownText(source)}
	if !isDirect(message.Target.ID) {
		team := a.Account.Connection["teamId"]
		if message.Sender == nil || message.Sender.ID == "" || team == "" {
			return nil, units.Invalid("a stream in a channel needs its reader as the message's sender, and teamId in the connection")
		}
		options = append(options, slack.MsgOptionRecipientUserID(message.Sender.ID), slack.MsgOptionRecipientTeamID(team))
	}
	part, err := a.write(ctx, message.Target, options...)
	if err != nil {
		return nil, err
	}
	return json.Marshal(stream{part.PlatformMessageID, source})
}

func isDirect(channel string) bool { return strings.HasPrefix(channel, "D") }

// UpdateStream passes over a text that does not continue the stream. The final puts that right.
func (a *adapter) UpdateStream(ctx context.Context, request lifecycle.StreamRequest) (json.RawMessage, error) {
	s, err := streamOf(request)
	if err != nil {
		return nil, err
	}
	delta, _ := s.delta(draftOf(request).source())
	if delta == "" {
		return request.State, nil
	}
	if _, err := a.write(ctx, request.Message.Target, slack.MsgOptionAppendStream(s.TS), slack.MsgOptionMarkdownText(delta)); err != nil {
		return nil, err
	}
	return json.Marshal(stream{s.TS, s.Sent + delta})
}

// FinalizeStream stops the stream and, unless that leaves it showing the final, updates it.
func (a *adapter) FinalizeStream(ctx context.Context, request lifecycle.StreamRequest) ([]lifecycle.Part, error) {
	s, err := streamOf(request)
	if err != nil {
		return nil, err
	}
	if len(request.Units) != 1 || request.Units[0].Kind != lifecycle.UnitText {
		return nil, units.Invalid("a stream can end only as one text")
	}
	final := draftOf(request)
	delta, continues := s.delta(final.source())
	options := []slack.MsgOption{slack.MsgOptionStopStream(s.TS), a.metadata(request.IdempotencyKey, request.Message.Origin)}
	if delta != "" {
		options = append(options, slack.MsgOptionMarkdownText(delta))
	}
	part, err := a.write(ctx, request.Message.Target, options...)
	if err != nil {
		return nil, err
	}
	if continues && final.showsFaithfully() {
		return []lifecycle.Part{part}, nil
	}
	parts, err := a.Edit(ctx, lifecycle.EditRequest{Message: request.Message, Part: part, Unit: request.Units[0]})
	if err != nil {
		// The stop has landed, so the call cannot be made again.
		failure := lifecycle.FailureOf(err)
		failure.Sent = lifecycle.SentMaybe
		return nil, failure
	}
	return parts, nil
}

// CancelStream stops the stream only if Slack will not delete it while it is open.
func (a *adapter) CancelStream(ctx context.Context, request lifecycle.StreamRequest) error {
	s, err := streamOf(request)
	if err != nil {
		return err
	}
	removal := lifecycle.DeleteRequest{Target: request.Message.Target, Part: lifecycle.Part{PlatformMessageID: s.TS}}
	if err := a.Delete(ctx, removal); !isConflict(err) {
		return err
	}
	if _, err := a.write(ctx, removal.Target, slack.MsgOptionStopStream(s.TS)); err != nil && !isConflict(err) {
		return err
	}
	return a.Delete(ctx, removal)
}

func isConflict(err error) bool {
	return err != nil && lifecycle.FailureOf(err).Kind == lifecycle.KindConflict
}
