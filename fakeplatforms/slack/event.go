package slack

import (
	"fmt"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// wireEvent is a message with its place. In a change or a deletion, the message at the
// top is only the notice of that.
type wireEvent struct {
	*wireMessage
	Channel     string `json:"channel"`
	ChannelType string `json:"channel_type,omitempty"`
	EventTS     string `json:"event_ts"`

	Hidden    bool         `json:"hidden,omitempty"`
	Message   *wireMessage `json:"message,omitempty"`
	Previous  *wireMessage `json:"previous_message,omitempty"`
	DeletedTS string       `json:"deleted_ts,omitempty"`
}

// Announce implements [fake.Announcer]. A mention in a channel is also an app_mention. That
// comes first, so that a client which takes whichever comes first never sees the metadata.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Chat.Kind == fake.Direct || !mentions(&event.Message, event.Bot.UserID) {
		return []fake.Event{event}
	}
	twin := event
	twin.Twin = true
	return []fake.Event{twin, event}
}

func mentions(m *fake.Message, userID string) bool {
	text := contentOf(m).text
	return strings.Contains(text, "<@"+userID+">") || strings.Contains(text, "<@"+userID+"|")
}

// callback is what both transports carry.
func callback(event *fake.Event) object {
	bot := event.Bot.UserID
	id := fmt.Sprintf("Ev%sN%d", bot[1:], event.Number)
	if event.Number == 0 {
		id = fmt.Sprintf("Ev%sM%d", bot[1:], event.Message.Serial)
	}
	return object{
		"type": "event_callback", "token": "unused", "team_id": teamID, "api_app_id": appID(bot),
		"event_id": id, "event_time": event.At.Unix(), "event": eventOnWire(event), "is_ext_shared_channel": false,
		"authorizations": []object{{"enterprise_id": nil, "team_id": teamID, "user_id": bot, "is_bot": true, "is_enterprise_install": false}},
	}
}

func eventOnWire(event *fake.Event) wireEvent {
	shown := event.Message
	shown.Deleted = false
	message := onWire(&shown, true)
	wire := wireEvent{wireMessage: message, Channel: event.Chat.ID, ChannelType: "channel", EventTS: message.TS}
	if event.Chat.Kind == fake.Direct {
		wire.ChannelType = "im"
	}
	switch {
	case event.Twin:
		message.Type, message.Metadata, wire.ChannelType = "app_mention", nil, ""
	case event.Kind == fake.Edited:
		wire.tellOf("message_changed", event)
		wire.Message, wire.Previous = message, onWire(event.Before, true)
		if !shown.FromBot {
			message.Edited["ts"] = wire.TS
		}
	case event.Kind == fake.Deleted:
		wire.tellOf("message_deleted", event)
		wire.DeletedTS, wire.Previous = message.TS, message
	case message.Files != nil:
		message.Subtype = "file_share"
	}
	return wire
}

// tellOf makes the event the notice of a change, which has a ts of its own.
func (w *wireEvent) tellOf(subtype string, event *fake.Event) {
	posted, _ := parseTS(event.Message.ID)
	w.Hidden, w.EventTS = true, formatTS(max(event.At.UnixMicro(), posted+1))
	w.wireMessage = &wireMessage{Type: "message", Subtype: subtype, Team: teamID, TS: w.EventTS}
}

// retries is how often the event has been offered before, up to the most that Slack counts.
func retries(event *fake.Event) int {
	return min(max(event.Offers-1, 0), len(profile.Inbound.Retries))
}
