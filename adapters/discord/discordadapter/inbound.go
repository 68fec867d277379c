package discordadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/conform/conform/lifecycle"
)

// message is decoded without its components, since discordgo fails on a type that it does not know.
type message discordgo.Message

// pass hands a new or edited message to the engine.
func (r *receiver) pass(ctx context.Context, frame discordgo.Event) error {
	var m message
	if err := json.Unmarshal(frame.RawData, &m); err != nil {
		// A replay would be no easier to read, and would hold up all that follows.
		slog.Warn("skipping a Discord message that cannot be read", "account", r.Account.ID, "cause", err)
		return nil
	}
	class, at := lifecycle.ClassMessage, &m.Timestamp
	if frame.Type == "MESSAGE_UPDATE" {
		class, at = lifecycle.ClassEdit, m.EditedTimestamp
	}
	// A link preview is an update that nobody wrote, and a pin or a join is such a message.
	if at == nil || m.Author == nil || m.Type != discordgo.MessageTypeDefault && m.Type != discordgo.MessageTypeReply {
		return nil
	}
	target, err := r.targetOf(ctx, m)
	if err != nil {
		return err
	}
	isSelf := func(user *discordgo.User) bool { return user != nil && user.ID == r.position.At().Self }
	event := lifecycle.Event{Class: class, Mentioned: slices.ContainsFunc(m.Mentions, isSelf), Message: lifecycle.Message{
		ID: m.ID, Target: target, Timestamp: lifecycle.MillisOf(*at), Payloads: []lifecycle.Payload{payloadOf(m)},
		Sender: &lifecycle.Sender{ID: m.Author.ID, Name: cmp.Or(m.Author.GlobalName, m.Author.Username), IsBot: m.Author.Bot, IsSelf: isSelf(m.Author)},
	}}
	if m.Type == discordgo.MessageTypeReply && m.MessageReference != nil {
		event.Message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: m.MessageReference.MessageID}
	}
	if _, err := r.Account.Gateway.Inbound(ctx, event); err != nil {
		return err
	}
	r.passed++
	return nil
}

func payloadOf(m message) lifecycle.Payload {
	payload := lifecycle.Payload{Text: m.Content}
	for _, file := range m.Attachments {
		kind := lifecycle.AttachmentFile
		if m.Flags&discordgo.MessageFlagsIsVoiceMessage != 0 {
			kind = lifecycle.AttachmentVoice
		} else if strings.HasPrefix(file.ContentType, "image/") {
			kind = lifecycle.AttachmentImage
		}
		payload.Attachments = append(payload.Attachments, lifecycle.Attachment{Kind: kind, Name: file.Filename, MimeType: file.ContentType, URL: file.URL})
	}
	return payload
}

// targetOf names a thread's message by the channel that the thread is in.
func (r *receiver) targetOf(ctx context.Context, m message) (lifecycle.Target, error) {
	if m.GuildID == "" {
		return lifecycle.Target{Kind: lifecycle.TargetDirect, ID: m.ChannelID}, nil
	}
	if _, known := r.parents[m.ChannelID]; !known {
		var channel discordgo.Channel
		err := r.do(ctx, call{method: http.MethodGet, path: []string{"channels", m.ChannelID}}, &channel)
		// A channel that is gone or closed to the bot must not hold up the others.
		if kind := refusalKind(err); err != nil && kind != lifecycle.KindNotFound && kind != lifecycle.KindPermission {
			return lifecycle.Target{}, r.failure(err)
		}
		r.learn(channel)
	}
	if parent := r.parents[m.ChannelID]; parent != "" {
		return lifecycle.Target{Kind: lifecycle.TargetThread, ID: parent, ParentID: parent, ThreadID: m.ChannelID, SpaceID: m.GuildID}, nil
	}
	return lifecycle.Target{Kind: lifecycle.TargetChannel, ID: m.ChannelID, SpaceID: m.GuildID}, nil
}
