package ircadapter

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/ergochat/irc-go/ircmsg"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/ircwire"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// maxText is in bytes. It leaves room for the sender's nick and host, which a server adds
	// before it cuts the line at 512.
	maxText   = 350
	replyTag  = "+reply"
	originTag = "+openclaw.ai/origin"
)

var layout = ircwire.Layout(maxText, richtext.Bytes)

// Channel opens IRC bots. A connection needs what [ircwire.Open] does. Its token is the server
// password, and bots lists the nicks of other bots.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "irc-reference",
		Platform: "irc",
		Capabilities: lifecycle.Capabilities{
			Text:     lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true},
			Threads:  lifecycle.ThreadCapabilities{Reply: true},
			Delivery: lifecycle.DeliveryCapabilities{Direct: true},
			Origin:   lifecycle.OriginNative,
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: ircwire.Policy},
		},
	}
}

// Open works while the server is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (_ lifecycle.Adapter, err error) {
	a := &adapter{}
	a.Client, err = ircwire.Open(ctx, base.New(a, layout, account, c.HTTPClient), ircwire.Server{
		Title: "IRC", Password: account.Connection.Token(), Silent: true,
		Capabilities: []string{"message-tags", "echo-message"},
		Refusal:      refusal, Normalize: a.normalize,
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

type adapter struct{ *ircwire.Client }

// Send takes the id from the message's echo, if there is one.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	tags := map[string]string{}
	if replyTo := units.ReplyToID(request); replyTo != "" && !strings.HasPrefix(replyTo, madeUp) {
		tags[replyTag] = replyTo
	}
	if origin, err := json.Marshal(request.Message.Origin); err == nil && request.Message.Origin != nil {
		tags[originTag] = string(origin)
	}
	return a.Say(ctx, request.Message.Target.ID, request.Unit, tags, readEcho)
}

func readEcho(line ircmsg.Message, nick string, part *lifecycle.Part) (last bool) {
	if line.Command == "PRIVMSG" && strings.EqualFold(line.Nick(), nick) {
		_, part.PlatformMessageID = line.GetTag("msgid")
		_, part.ReplyToID = line.GetTag(replyTag)
	}
	return false
}

// kinds holds the numerics that turn down a registration, a JOIN or a message. A dead connection
// may hold the nick for a while, so 433 passes.
var kinds = map[string]lifecycle.FailureKind{
	"401": lifecycle.KindNotFound, "403": lifecycle.KindNotFound,
	"404": lifecycle.KindPermission, "405": lifecycle.KindPermission, "465": lifecycle.KindPermission, "471": lifecycle.KindPermission,
	"473": lifecycle.KindPermission, "474": lifecycle.KindPermission, "475": lifecycle.KindPermission, "477": lifecycle.KindPermission,
	"411": lifecycle.KindInvalidPayload, "412": lifecycle.KindInvalidPayload, "417": lifecycle.KindInvalidPayload,
	"432": lifecycle.KindAuth, "464": lifecycle.KindAuth,
	"433": lifecycle.KindTransient,
}

func refusal(line ircmsg.Message) *lifecycle.Failure {
	if kind, refuses := kinds[line.Command]; refuses {
		return transport.Refused(kind, errors.New(line.Command+" "+strings.Join(line.Params, " ")))
	}
	return nil
}
