package signaladapter

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/lifecycle"
)

// The daemon writes a keep-alive every 15 seconds.
const longestSilence = time.Minute

type envelope struct {
	SourceNumber, SourceUUID, SourceName string

	DataMessage *dataMessage
	EditMessage *struct {
		TargetSentTimestamp int64
		DataMessage         dataMessage
	}
}

type dataMessage struct {
	Timestamp int64
	Message   string
	GroupInfo struct{ GroupID string }
	Quote     *struct{ ID int64 }
	Mentions  []struct{ Number, UUID string }
}

func (a *adapter) listen(ctx context.Context) error {
	stream := listen.Stream{Client: a.Client, URL: a.api.BaseURL + "/events?account=" + url.QueryEscape(a.number), Silence: longestSilence}
	_, err := stream.Run(ctx, func(event listen.Event) (bool, error) {
		var received struct{ Envelope envelope }
		if json.Unmarshal([]byte(event.Data), &received) == nil {
			// Nothing is offered again, so to hang up after an error would only lose more.
			a.Pass(ctx, a.eventsOf(received.Envelope)...)
		}
		return false, nil
	})
	return err
}

// eventsOf gives none for a receipt, a reaction or a sign of typing.
func (a *adapter) eventsOf(e envelope) []lifecycle.Event {
	data, class := e.DataMessage, lifecycle.ClassMessage
	if e.EditMessage != nil {
		data, class = &e.EditMessage.DataMessage, lifecycle.ClassEdit
		data.Timestamp = e.EditMessage.TargetSentTimestamp
	}
	if data == nil || data.Message == "" {
		return nil
	}
	sender := cmp.Or(e.SourceNumber, e.SourceUUID)
	event := lifecycle.Event{Class: class, Message: lifecycle.Message{
		ID: strconv.FormatInt(data.Timestamp, 10), Timestamp: lifecycle.Millis(data.Timestamp),
		Target: lifecycle.Target{Kind: lifecycle.TargetDirect, ID: sender},
		Sender: &lifecycle.Sender{ID: sender, Name: e.SourceName, IsBot: a.ListedAsBot(sender), IsSelf: sender == a.number},
	}}
	if group := data.GroupInfo.GroupID; group != "" {
		event.Message.Target = lifecycle.Target{Kind: lifecycle.TargetGroup, ID: group}
	}
	if data.Quote != nil {
		event.Message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: strconv.FormatInt(data.Quote.ID, 10)}
	}
	for _, mention := range data.Mentions {
		event.Mentioned = event.Mentioned || mention.Number == a.number
		data.Message = strings.Replace(data.Message, "\ufffc", "@"+cmp.Or(mention.Number, mention.UUID), 1)
	}
	event.Message.Payloads = []lifecycle.Payload{{Text: data.Message}}
	return []lifecycle.Event{event}
}
