package slackadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// event is the part of a message event that is needed. The SDK's type fails as a whole on
// a block or on metadata that it does not expect, and another app chooses those.
type event struct {
	message
	Type        string  `json:"type"`
	Subtype     string  `json:"subtype"`
	Channel     string  `json:"channel"`
	ChannelType string  `json:"channel_type"`
	Changed     message `json:"message"`
}

type message struct {
	TS       string          `json:"ts"`
	ThreadTS string          `json:"thread_ts"`
	User     string          `json:"user"`
	BotID    string          `json:"bot_id"`
	Text     string          `json:"text"`
	Metadata json.RawMessage `json:"metadata"`
	Files    []struct {
		Name     string `json:"name"`
		MimeType string `json:"mimetype"`
		URL      string `json:"url_private"`
	} `json:"files"`
}

// passOn gives the engine the message in an event callback, if there is one.
func (a *adapter) passOn(ctx context.Context, body []byte) error {
	var callback struct{ Event event }
	if json.Unmarshal(body, &callback) == nil && (callback.Event.Type == "message" || callback.Event.Type == "app_mention") {
		_, err := a.Account.Gateway.Inbound(ctx, callback.Event.normalize(a.Account.Connection["botUserId"]))
		return err
	}
	return nil
}

func (e event) normalize(self string) lifecycle.Event {
	m, class := e.message, e.class()
	if class == lifecycle.ClassEdit {
		m = e.Changed
	}
	// The event's own ts tells one edit of a message from the next.
	seconds, _ := strconv.ParseFloat(e.TS, 64)
	return lifecycle.Event{
		Class:     class,
		Mentioned: strings.Contains(m.Text, "<@"+self+">") || strings.Contains(m.Text, "<@"+self+"|"),
		Message: lifecycle.Message{
			ID: m.TS, Target: e.target(m), Timestamp: lifecycle.Millis(seconds * 1000), Origin: m.origin(),
			Sender:   &lifecycle.Sender{ID: cmp.Or(m.User, m.BotID, "unknown"), IsBot: m.BotID != "", IsSelf: m.User == self},
			Payloads: []lifecycle.Payload{m.payload()},
		},
	}
}

func (e event) class() lifecycle.Class {
	// An app_mention lacks the metadata, and a message event says the same.
	if e.Type != "message" {
		return lifecycle.ClassIgnore
	}
	switch e.Subtype {
	case "", "bot_message", "file_share", "me_message", "thread_broadcast":
		return lifecycle.ClassMessage
	case "message_changed":
		return lifecycle.ClassEdit
	default:
		return lifecycle.ClassIgnore
	}
}

func (e event) target(m message) lifecycle.Target {
	target := lifecycle.Target{Kind: lifecycle.TargetChannel, ID: e.Channel}
	if m.ThreadTS != m.TS {
		target.ThreadID = m.ThreadTS
	}
	switch {
	case isDirect(e.Channel):
		target.Kind = lifecycle.TargetDirect
	case target.ThreadID != "":
		target.Kind = lifecycle.TargetThread
	case e.ChannelType == "mpim":
		target.Kind = lifecycle.TargetGroup
	}
	return target
}

func (m message) origin() *lifecycle.Origin {
	var metadata struct {
		Payload struct{ Origin any } `json:"event_payload"`
	}
	if json.Unmarshal(m.Metadata, &metadata) != nil {
		return nil
	}
	return units.ReadOrigin(metadata.Payload.Origin)
}

func (m message) payload() lifecycle.Payload {
	payload := lifecycle.Payload{Text: asTyped(m.Text)}
	for _, file := range m.Files {
		kind := lifecycle.AttachmentFile
		if strings.HasPrefix(file.MimeType, "image/") {
			kind = lifecycle.AttachmentImage
		}
		if file.URL != "" {
			payload.Attachments = append(payload.Attachments, lifecycle.Attachment{Kind: kind, Name: file.Name, MimeType: file.MimeType, URL: file.URL})
		}
	}
	return payload
}

var (
	// control is a link or a mention: its sigil, its target and its label.
	control  = regexp.MustCompile(`<([@#!]?)([^<>|\s]+)(?:\|([^<>]*))?>`)
	entities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)

// asTyped undoes what Slack does to a text.
func asTyped(text string) string {
	return entities.Replace(control.ReplaceAllStringFunc(text, func(found string) string {
		match := control.FindStringSubmatch(found)
		sigil, target, label := strings.ReplaceAll(match[1], "!", "@"), match[2], match[3]
		if sigil == "" && label != "" && !strings.HasSuffix(target, label) {
			return label + " (" + target + ")"
		}
		return sigil + strings.TrimPrefix(cmp.Or(label, target), sigil)
	}))
}
