package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

// driven reports whether a capability or inbound field is to be judged.
func (t Terms) driven(name string) bool { return t.NotDriven[name] == "" }

// acksAtOnce reports whether the adapter's framework acknowledges events without waiting
// for anything, and claims no better. That is the framework's design, and only warns.
func (q *inquiry) acksAtOnce() bool {
	return q.Bridged && q.declared.Receive.AckPolicy.Kind == lifecycle.AckImmediate
}

// handlerFailed reports whether a failed store reached a framework as the error of a handler,
// which does not say that the message is safe to try again.
func (q *inquiry) handlerFailed(h *hearing) bool {
	return q.Bridged && len(h.queued) == 0 && h.turnedAway()
}

// filterable reports whether the bridge gives the engine what allowBots needs to decide on a message.
func (q *inquiry) filterable(h *hearing) bool {
	return !h.FromBot || q.driven("inbound.sender.isBot") && (q.Plan.AllowBots != lifecycle.BotsMentions || q.driven("inbound.mentioned"))
}

// canStayText reports whether the bridge has a way to say that a send's text holds no markup.
func (q *inquiry) canStayText(s *send) bool {
	return !slices.ContainsFunc(s.Payloads, func(p crashsim.Payload) bool {
		return p.Card != nil && !q.driven("cards.plainText") || p.Format != lifecycle.Markdown && !q.driven("text.plain")
	})
}
