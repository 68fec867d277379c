package lifecycle

import (
	"cmp"
	"slices"
)

// Origin says who caused a message.
type Origin struct {
	Source        string `json:"source"`
	SchemaVersion int    `json:"schemaVersion,omitempty"`
	Kind          string `json:"kind,omitempty"`
	Code          string `json:"code,omitempty"`
	EchoPolicy    string `json:"echoPolicy,omitempty"`
}

// GatewayFailure is the origin of a notice that the gateway could not answer.
func GatewayFailure(code string) *Origin {
	return &Origin{Source: "openclaw", SchemaVersion: 1, Kind: "gateway_failure", Code: code, EchoPolicy: "drop_bot_room_echo"}
}

// IsNotice reports whether the origin is that of a gateway's failure notice, which must
// prompt no bot in a room. The origin may be nil.
func (o *Origin) IsNotice() bool { return o != nil && *o == *GatewayFailure(o.Code) }

// The ways in which an origin travels, for Capabilities.Origin.
const (
	// OriginNative is a hidden field of the message, which any bot can read.
	OriginNative = "native"
	// OriginRegistry is the engine's record of the notices that it has sent. It protects
	// only the accounts that share the engine's store.
	OriginRegistry = "registry"
	OriginNone     = "none"
)

func (i Event) fromBotInRoom() bool { return i.fromBot() && i.Message.Target.Kind != TargetDirect }

func (i Event) echoesNotice() bool { return i.fromBotInRoom() && i.Message.Origin.IsNotice() }

// chatIDs lists what may name a message's chat: where a thread is a chat of its own, one
// adapter calls it by its parent's id and another by its own.
func (m Message) chatIDs() []string {
	if thread := m.ThreadID(); thread != "" && thread != m.Target.ID {
		return []string{m.Target.ID, thread}
	}
	return []string{m.Target.ID}
}

func noticeKey(m Message, chatID string) string { return WriteKey("notice", m.Channel, chatID, m.ID) }

// channelOf is the channel that a message's echo will name.
func (a attachment) channelOf(m Message) string { return cmp.Or(m.Channel, a.channel) }

// asksRegistry reports whether only the registry can say that an event is a notice. The
// engine is locked.
func (e *Engine) asksRegistry(event Event) bool {
	return event.fromBotInRoom() && e.account(event.Message.AccountID).capabilities.Origin == OriginRegistry
}

// isNoticeEcho runs with the engine locked.
func (e *Engine) isNoticeEcho(event Event) (bool, error) {
	if event.echoesNotice() || !e.asksRegistry(event) {
		return event.echoesNotice(), nil
	}
	_, found, err := e.records.GetRecord(noticeKey(event.Message, event.Message.Target.ID))
	if err != nil {
		return false, storeError("reading the registry", err)
	}
	return found, nil
}

// awaitsReceipt reports whether an event could be the echo of a notice whose id is not
// known yet. The engine is locked.
func (e *Engine) awaitsReceipt(event Event) bool {
	if !e.asksRegistry(event) {
		return false
	}
	for j := range e.notices {
		if m := j.intent.Message; e.account(m.AccountID).channelOf(m) == event.Message.Channel && slices.Contains(m.chatIDs(), event.Message.Target.ID) {
			return true
		}
	}
	return false
}

// register enters the parts of a notice that have landed since it was last stored. It
// comes before the intent is stored, which is what lets an echo go on.
func (t *lease) register() error {
	i, stored := t.intent, t.job.intent
	if !i.Message.Origin.IsNotice() || t.engine.records == nil {
		return nil
	}
	known := slices.Concat(stored.Parts, stored.Landed)
	for _, part := range slices.Concat(i.Parts, i.Landed) {
		id := part.PlatformMessageID
		if id == "" || slices.ContainsFunc(known, func(p Part) bool { return p.PlatformMessageID == id }) {
			continue
		}
		notice := Message{ID: id, Channel: t.channelOf(i.Message), AccountID: i.AccountID, Target: i.Message.Target, Origin: i.Message.Origin}
		for _, chatID := range i.Message.chatIDs() {
			entry := Record{ID: noticeKey(notice, chatID), Status: RecordNotice, Event: Event{Message: notice}, CreatedAt: t.engine.now()}
			if err := t.engine.putRecord(entry); err != nil && t.job.durability == Required {
				return err
			}
		}
	}
	return nil
}
