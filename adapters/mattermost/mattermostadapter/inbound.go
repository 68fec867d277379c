package mattermostadapter

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var (
	targetKinds = map[string]lifecycle.TargetKind{"D": lifecycle.TargetDirect, "G": lifecycle.TargetGroup, "P": lifecycle.TargetGroup}
	atName      = regexp.MustCompile(`\B@[\w.-]*\w`)
)

// take reads an event, whose post is JSON inside a string.
func (r *receiver) take(ctx context.Context, class lifecycle.Class, data json.RawMessage) error {
	var event struct {
		Post        string
		ChannelType string `json:"channel_type"`
	}
	var p post
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	} else if err := json.Unmarshal([]byte(event.Post), &p); err != nil {
		return err
	}
	if event.ChannelType != "" {
		r.types[p.ChannelID] = event.ChannelType
	}
	return r.pass(ctx, class, p)
}

// pass moves the position once the engine has answered.
func (r *receiver) pass(ctx context.Context, class lifecycle.Class, p post) error {
	if strings.HasPrefix(p.Type, "system_") {
		return nil
	}
	// History has no list of mentions, so they are read from the text.
	mentioned := slices.ContainsFunc(atName.FindAllString(p.Message, -1), func(name string) bool { return strings.EqualFold(name[1:], r.self.Username) })
	event := lifecycle.Event{Class: class, Mentioned: mentioned, Message: lifecycle.Message{
		ID: p.ID, Target: r.targetOf(p), Timestamp: lifecycle.Millis(p.CreateAt), Origin: units.ReadOrigin(p.Props[originProp]),
		Sender:   &lifecycle.Sender{ID: p.UserID, IsBot: p.Props["from_bot"] == "true", IsSelf: p.UserID == r.self.ID},
		Payloads: []lifecycle.Payload{{Text: p.Message, Format: lifecycle.Markdown}},
	}}
	at := r.position.At()
	if _, err := r.Account.Gateway.Inbound(ctx, event); err != nil || p.CreateAt <= at.Passed {
		return err
	}
	return r.position.Save(position{First: at.First, Passed: p.CreateAt})
}

func (r *receiver) targetOf(p post) lifecycle.Target {
	target := lifecycle.Target{Kind: targetKinds[r.types[p.ChannelID]], ID: p.ChannelID, ThreadID: p.RootID}
	switch {
	case target.Kind != lifecycle.TargetDirect && p.RootID != "":
		target.Kind, target.ParentID = lifecycle.TargetThread, p.ChannelID
	case target.Kind == "":
		target.Kind = lifecycle.TargetChannel
	}
	return target
}
