package irc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

const replyTag = "+reply"

// formatting is the codes for bold, colours, italics and the like.
var formatting = regexp.MustCompile(`[\x02\x0f\x11\x16\x1d\x1e\x1f]|\x03(\d\d?(,\d\d?)?)?`)

// written is a bot's message as it came.
type written struct {
	by            *fake.Socket
	command, text string
}

func say(call *fake.Call, line ircline.Line) fake.Response {
	session, target := ircline.Of(call.Socket), strings.ToLower(line.Param(0))
	chat := call.Chat(target)
	switch {
	case line.Tags != nil && bytes.IndexByte(call.Body, ' ') > len("@")+tagLimit:
		return call.Refuse(tagsTooLong)
	case target == "":
		return call.Refuse(noRecipient)
	case line.Param(1) == "":
		return call.Refuse(noText)
	case strings.Contains(target, ",") || strings.HasSuffix(target, "serv") || slices.Contains(call.Bots(), target):
		return call.NotModelled()
	case chat == nil:
		return call.Refuse(noSuchNick)
	case chat.Kind != fake.Direct && !session.Joined[chat.ID]:
		return call.Refuse(cannotSend)
	}

	// The limit holds for the line that others get, and no error tells of the cut.
	text := line.Param(1)
	text = text[:min(len(text), lineLimit-len(relayed(call.Account.UserID, line.Command, chat.ID, "")))]
	draft := &fake.Message{
		Text: strings.ToValidUTF8(formatting.ReplaceAllString(text, ""), "\uFFFD"), Native: written{call.Socket, line.Command, text},
		IDWithheld: !session.Has[echoMessage] || !session.Has[messageTags],
	}
	if formatting.MatchString(text) {
		draft.Forms = fake.FormMarkup
	}
	if session.Has[messageTags] {
		keepTags(draft, line.Tags)
	}
	posted := call.Post(chat, draft)[0]
	if !session.Has[echoMessage] {
		return fake.Response{}
	}
	return fake.Response{Body: onWire(session, posted, chat.ID)}
}

// keepTags keeps the tags that are for other clients.
func keepTags(draft *fake.Message, tags ircline.Tags) {
	draft.ReplyTo = cmp.Or(tags[replyTag], tags["+draft/reply"])
	maps.DeleteFunc(tags, func(name, _ string) bool {
		return !strings.HasPrefix(name, "+") || name == replyTag || name == "+draft/reply"
	})
	if len(tags) > 0 {
		draft.Tag = fake.Encode(tags)
	}
}

// Announce implements [fake.Announcer]. Nothing that is written can be changed.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Requested && event.Chat.Kind == fake.Direct {
		return nil
	}
	return []fake.Event{event}
}

// relay passes a message on to those in its channel, or to whoever has the bot's nick.
func relay(socket *fake.Socket, event *fake.Event) []byte {
	session := ircline.Of(socket)
	switch original, _ := event.Message.Native.(written); {
	case original.by != socket && session.Joined[event.Chat.ID]:
		return onWire(session, &event.Message, event.Chat.ID)
	case event.Chat.Kind == fake.Direct && strings.EqualFold(session.Nick, event.Bot.UserID):
		return onWire(session, &event.Message, session.Nick)
	default:
		return nil
	}
}

func onWire(reader *ircline.Session, message *fake.Message, target string) []byte {
	original, byBot := message.Native.(written)
	if !byBot {
		original.command, original.text = "PRIVMSG", strings.Join(append(slices.Clone(message.Mentions), ircline.Flatten(message.Text)), ": ")
	}
	tags := ircline.Tags{}
	if reader.Has[messageTags] {
		// A tag that is no object of strings could not have been sent.
		_ = json.Unmarshal(message.Tag, &tags)
		if tags["msgid"] = message.ID; message.ReplyTo != "" {
			tags[replyTag] = message.ReplyTo
		}
	}
	if reader.Has[serverTime] {
		tags["time"] = message.SentAt.UTC().Format("2006-01-02T15:04:05.000Z")
	}
	line := relayed(message.Sender, original.command, target, original.text)
	return ircline.Format(tags, "%s", line[:min(len(line), lineLimit)])
}

func relayed(nick, command, target, text string) string {
	return ":" + source(nick) + " " + command + " " + target + " :" + text
}
