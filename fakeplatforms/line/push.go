package line

import (
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/recent"
)

// replyToken is the leave to answer one event.
type replyToken struct {
	chat            string
	issued, expires time.Time
	spent           bool
}

func tokensOf(bot *fake.Account) *recent.Map[*replyToken] {
	if bot.Native == nil {
		bot.Native = new(recent.Map[*replyToken])
	}
	return bot.Native.(*recent.Map[*replyToken])
}

// issueToken gives an event the same token each time that it is pushed, and a new minute.
func issueToken(event *fake.Event) string {
	tokens, now := tokensOf(event.Bot), event.Bot.Now()
	name := digest(event.Bot.Secret, event.Message.ID)
	token, issued := tokens.Get(name)
	if !issued {
		token = &replyToken{chat: event.Chat.ID, issued: now}
		tokens.Put(name, token, 0, fake.Retained)
	}
	if now.Sub(token.issued) < tokenHorizon {
		token.expires = now.Add(tokenLifetime)
	}
	return name
}

// Announce implements [fake.Announcer]. A bot is told of what people write, and never of a bot's message.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Message.FromBot {
		return nil
	}
	return []fake.Event{event}
}

// Push implements [fake.Pusher].
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	m := &event.Message
	source := fake.Object{"type": "user", "userId": m.Sender}
	if event.Chat.Kind != fake.Direct {
		source["type"], source["groupId"] = "group", m.Chat
	}
	body := fake.Encode(fake.Object{"destination": event.Bot.UserID, "events": []fake.Object{{
		"type": "message", "mode": "active", "timestamp": m.SentAt.UnixMilli(), "source": source, "message": messageOf(event),
		"webhookEventId":  "01" + strings.ToUpper(digest(event.Bot.UserID, m.ID)[:24]),
		"deliveryContext": fake.Object{"isRedelivery": event.Offers > 1 || event.Again},
		"replyToken":      issueToken(event),
	}}})
	header := http.Header{"Content-Type": {"application/json; charset=utf-8"}}
	if proof != fake.NoProof {
		header.Set("X-Line-Signature", base64.StdEncoding.EncodeToString(fake.HMAC(proof.Secret(secret), string(body))))
	}
	return header, body
}

func messageOf(event *fake.Event) fake.Object {
	const mention = "@" + botName
	m := &event.Message
	message := fake.Object{"type": "text", "id": m.ID, "quoteToken": quotePrefix + m.ID, "text": strings.Repeat(mention+" ", len(m.Mentions)) + m.Text}
	var mentionees []fake.Object
	for i, user := range m.Mentions {
		mentionees = append(mentionees, fake.Object{
			"type": "user", "index": i * (len(mention) + 1), "length": len(mention), "userId": user, "isSelf": user == event.Bot.UserID,
		})
	}
	if mentionees != nil {
		message["mention"] = fake.Object{"mentionees": mentionees}
	}
	if m.ReplyTo != "" {
		message["quotedMessageId"] = m.ReplyTo
	}
	return message
}
