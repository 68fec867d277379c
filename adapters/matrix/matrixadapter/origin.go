package matrixadapter

import (
	"maunium.net/go/mautrix/event"

	"github.com/conform/conform/lifecycle"
)

const (
	originKey     = "io.github.conform.conform.origin"
	newContentKey = "m.new_content"
)

// tagged adds an origin to a message. An edit replaces the whole content, so its new
// content carries the origin too.
func tagged(message *event.MessageEventContent, origin *lifecycle.Origin) any {
	if origin == nil {
		return message
	}
	extra := map[string]any{originKey: origin}
	if message.NewContent != nil {
		extra[newContentKey] = map[string]any{originKey: origin}
	}
	return &event.Content{Parsed: message, Raw: extra}
}
