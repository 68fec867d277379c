package twitch

import (
	"maps"
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

// say cuts a long text with no error, and ignores an empty one.
func say(call *fake.Call, line ircline.Line) fake.Response {
	chat, text := chatNamed(call, line.Param(0)), []rune(line.Param(1))
	switch {
	case chat == nil:
		return call.Refuse(suspended)
	case strings.TrimSpace(line.Param(1)) == "":
		return fake.Response{}
	}
	posted := post(call, chat, string(text[:min(len(text), textLimit)]), line.Tags["reply-parent-msg-id"])
	receipt := ircline.Tags{"id": posted.ID}
	if nonce := line.Tags["client-nonce"]; nonce != "" {
		receipt["client-nonce"] = nonce
	}
	return fake.Response{Frames: userState(call, chat, receipt)}
}

// post drops a reply's target if that is gone. Native is the connection that is given no echo.
func post(call *fake.Call, chat *fake.Chat, text, replyTo string) *fake.Message {
	draft := &fake.Message{Text: strings.Join(strings.Fields(text), " "), Native: call.Socket}
	if chat.Visible(replyTo) != nil {
		draft.ReplyTo = replyTo
	}
	if call.Socket != nil {
		session := ircline.Of(call.Socket)
		draft.IDWithheld = !session.Has[hasTags] || !session.Has[hasCommands]
	}
	return call.Post(chat, draft)[0]
}

func badgesOf(userID string) ircline.Tags {
	return ircline.Tags{"badge-info": "", "badges": "", "color": "", "display-name": login(userID), "user-type": ""}
}

// userState shows the bot as a moderator, whom neither the pace of a room nor the filter of repeats binds.
func userState(call *fake.Call, chat *fake.Chat, more ircline.Tags) [][]byte {
	tags := badgesOf(call.Account.UserID)
	maps.Copy(tags, ircline.Tags{"badges": "moderator/1", "emote-sets": "0", "mod": "1", "subscriber": "0", "user-type": "mod"})
	maps.Copy(tags, more)
	return command(ircline.Of(call.Socket), tags, "USERSTATE #"+chat.ID)
}

// Announce implements [fake.Announcer].
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted {
		return nil
	}
	return []fake.Event{event}
}

func relay(socket *fake.Socket, event *fake.Event) []byte {
	session, message := ircline.Of(socket), event.Message
	if message.Native == socket || !session.Joined[event.Chat.ID] {
		return nil
	}
	tags, text := badgesOf(message.Sender), ""
	maps.Copy(tags, ircline.Tags{
		"emotes": "", "first-msg": "0", "id": message.ID, "mod": "0", "room-id": roomID(event.Chat), "subscriber": "0",
		"tmi-sent-ts": strconv.FormatInt(message.SentAt.UnixMilli(), 10), "user-id": message.Sender,
	})
	if parent := event.Chat.Message(message.ReplyTo); parent != nil {
		maps.Copy(tags, ircline.Tags{
			"reply-parent-msg-id": parent.ID, "reply-parent-msg-body": parent.Text, "reply-parent-user-id": parent.Sender,
			"reply-parent-user-login": login(parent.Sender), "reply-parent-display-name": login(parent.Sender),
		})
		text = "@" + login(parent.Sender) + " "
	}
	for _, id := range message.Mentions {
		text += "@" + login(id) + " "
	}
	return tagged(session, tags, ":"+source(login(message.Sender))+" PRIVMSG #"+event.Chat.ID+" :"+text+ircline.Flatten(message.Text))
}
