package slackadapter

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/slack-go/slack"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// Slack drops the metadata of an event type that has a dot in it.
	eventType = "message_delivery"
	// clockSkew is how far Slack's clock may lag behind ours.
	clockSkew = 5 * time.Minute
	pageSize  = 200
	maxPages  = 100
)

var errIncomplete = errors.New("the history could not be read to its end")

// metadata names the account too, since another bot may use the same key.
func (a *adapter) metadata(key string, origin *lifecycle.Origin) slack.MsgOption {
	payload := map[string]any{"account": a.Account.ID, "key": key}
	if origin != nil {
		payload["origin"] = origin
	}
	return slack.MsgOptionMetadata(slack.SlackMetadata{EventType: eventType, EventPayload: payload})
}

// Reconcile answers not_sent only after reading every message that could be the
// one. It matches on the key alone, since another message may have the same text.
func (a *adapter) Reconcile(ctx context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	content, err := units.Read(request.Unit)
	if err != nil || content.File != nil {
		return lifecycle.Finding{Status: lifecycle.Unresolved}, err
	}
	candidates, err := a.postedSince(ctx, request.Message, request.Since.Time().Add(-clockSkew))
	finding := lifecycle.Finding{Status: lifecycle.FoundNothing}
	for _, message := range candidates {
		if message.Metadata.EventType != eventType {
			continue
		}
		switch payload := message.Metadata.EventPayload; {
		case payload["account"] == a.Account.ID && payload["key"] == request.IdempotencyKey:
			return lifecycle.Finding{Status: lifecycle.FoundSent, Parts: []lifecycle.Part{partOf(message, request.Unit.Kind)}}, nil
		case len(payload) == 0:
			// Slack withheld the key, so this may be the one.
			finding.Status = lifecycle.Unresolved
		}
	}
	if err != nil {
		return transport.Unresolved(a.failure(err))
	}
	return finding, nil
}

func partOf(message slack.Message, kind lifecycle.UnitKind) lifecycle.Part {
	return lifecycle.Part{PlatformMessageID: message.Timestamp, Kind: kind, ThreadID: parentOf(message)}
}

// parentOf is empty at the top level, where a message with replies names itself.
func parentOf(message slack.Message) string {
	if message.ThreadTimestamp == message.Timestamp {
		return ""
	}
	return message.ThreadTimestamp
}

// postedSince reads wherever a send may have landed: the thread, and also the
// channel, where Slack puts a reply whose parent is gone. With an error it
// returns what it had read.
func (a *adapter) postedSince(ctx context.Context, message lifecycle.Message, since time.Time) ([]slack.Message, error) {
	channel, oldest := message.Target.ID, strconv.FormatInt(max(since.Unix(), 0), 10)+".000000"
	var replies []slack.Message
	if thread := threadOf(message); thread != "" {
		var err error
		replies, err = a.replies(ctx, channel, thread, oldest)
		if err == nil && len(replies) > 0 && replies[0].Timestamp == thread && parentOf(replies[0]) != "" {
			// The answered message is itself a reply, so the send joined its thread.
			replies, err = a.replies(ctx, channel, parentOf(replies[0]), oldest)
		}
		if err != nil && codeOf(err) != "thread_not_found" {
			return replies, err
		}
	}
	history, err := a.history(ctx, channel, oldest)
	return append(replies, history...), err
}

func (a *adapter) replies(ctx context.Context, channel, thread, oldest string) ([]slack.Message, error) {
	return allPages(func(cursor string) ([]slack.Message, bool, string, error) {
		return a.api.GetConversationRepliesContext(ctx, &slack.GetConversationRepliesParameters{
			ChannelID: channel, Timestamp: thread, Oldest: oldest, Cursor: cursor, Limit: pageSize, IncludeAllMetadata: true,
		})
	})
}

func (a *adapter) history(ctx context.Context, channel, oldest string) ([]slack.Message, error) {
	return allPages(func(cursor string) ([]slack.Message, bool, string, error) {
		page, err := a.api.GetConversationHistoryContext(ctx, &slack.GetConversationHistoryParameters{
			ChannelID: channel, Oldest: oldest, Cursor: cursor, Limit: pageSize, IncludeAllMetadata: true,
		})
		if err != nil {
			return nil, false, "", err
		}
		return page.Messages, page.HasMore, page.ResponseMetaData.NextCursor, nil
	})
}

func allPages(read func(cursor string) (page []slack.Message, more bool, next string, err error)) ([]slack.Message, error) {
	var messages []slack.Message
	cursor := ""
	for range maxPages {
		page, more, next, err := read(cursor)
		messages = append(messages, page...)
		switch {
		case err != nil:
			return messages, err
		case page == nil || more && next == "":
			return messages, errIncomplete
		case next == "":
			return messages, nil
		}
		cursor = next
	}
	return messages, errIncomplete
}
