package ircadapter

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/ergochat/irc-go/ircmsg"

	"github.com/conform/conform/adapters/ircwire"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// madeUp starts the id of a message that came with none. No line comes twice, so any new id will do.
const madeUp = "local-"

func (a *adapter) normalize(line ircmsg.Message, nick string) lifecycle.Event {
	sender, text, tags := line.Nick(), line.Params[1], line.AllTags()
	self := strings.EqualFold(sender, nick)
	message := lifecycle.Message{
		ID:       cmp.Or(tags["msgid"], madeUp+rand.Text()),
		Target:   lifecycle.Target{Kind: lifecycle.TargetDirect, ID: sender},
		Sender:   &lifecycle.Sender{ID: sender, IsSelf: self, IsBot: self || line.HasTag("bot") || a.ListedAsBot(sender)},
		Payloads: []lifecycle.Payload{{Text: text}},
		Origin:   units.ReadOrigin(json.RawMessage(tags[originTag])),
	}
	if ircwire.IsChannel(line.Params[0]) {
		message.Target = lifecycle.Target{Kind: lifecycle.TargetGroup, ID: line.Params[0]}
	} else if self {
		message.Target.ID = line.Params[0]
	}
	if answered := tags[replyTag]; answered != "" {
		message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: answered}
	}
	return lifecycle.Event{Message: message, Class: lifecycle.ClassMessage, Mentioned: ircwire.Mentions(text, nick)}
}
