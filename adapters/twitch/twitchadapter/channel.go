package twitchadapter

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/ergochat/irc-go/ircmsg"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/ircwire"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// maxText is in code points.
	maxText  = 500
	replyTag = "reply-parent-msg-id"
)

var layout = ircwire.Layout(maxText, utf8.RuneCountInString)

// Channel opens Twitch bots. A connection needs token, and what [ircwire.Open] does. Its bots
// lists the user ids of other bots. A chat's id is its broadcaster's login.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "twitch-reference",
		Platform: "twitch",
		Capabilities: lifecycle.Capabilities{
			Text:     lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true},
			Threads:  lifecycle.ThreadCapabilities{Reply: true},
			Delivery: lifecycle.DeliveryCapabilities{ReceiptRequired: true, Direct: true},
			Origin:   lifecycle.OriginRegistry,
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: ircwire.Policy},
		},
	}
}

// Open works while Twitch is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (_ lifecycle.Adapter, err error) {
	a := &adapter{}
	a.Client, err = ircwire.Open(ctx, base.New(a, layout, account, c.HTTPClient), ircwire.Server{
		Title: "Twitch", Password: "oauth:" + strings.TrimPrefix(account.Connection.Token(), "oauth:"),
		Capabilities: []string{"twitch.tv/tags", "twitch.tv/commands"},
		Refusal:      refusal, Normalize: a.normalize,
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

type adapter struct{ *ircwire.Client }

func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	tags := map[string]string{}
	if replyTo := units.ReplyToID(request); replyTo != "" {
		tags[replyTag] = replyTo
	}
	return a.Say(ctx, "#"+request.Message.Target.ID, request.Unit, tags, readUserState)
}

// readUserState waits for one with an id. One without follows a JOIN.
func readUserState(line ircmsg.Message, _ string, part *lifecycle.Part) (last bool) {
	if line.Command == "USERSTATE" {
		_, part.PlatformMessageID = line.GetTag("id")
	}
	return part.PlatformMessageID != ""
}

func (a *adapter) normalize(line ircmsg.Message, nick string) lifecycle.Event {
	text, tags := line.Params[1], line.AllTags()
	self := strings.EqualFold(line.Nick(), nick)
	message := lifecycle.Message{
		ID:       tags["id"],
		Target:   lifecycle.Target{Kind: lifecycle.TargetGroup, ID: strings.TrimPrefix(line.Params[0], "#")},
		Sender:   &lifecycle.Sender{ID: tags["user-id"], Name: tags["display-name"], IsSelf: self, IsBot: self || a.ListedAsBot(tags["user-id"])},
		Payloads: []lifecycle.Payload{{Text: text}},
	}
	if answered := tags[replyTag]; answered != "" {
		message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: answered}
	}
	return lifecycle.Event{Message: message, Class: lifecycle.ClassMessage, Mentioned: ircwire.Mentions(text, nick)}
}
