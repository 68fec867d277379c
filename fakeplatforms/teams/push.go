package teams

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	channelID = "msteams"
	botName   = "Bot"
)

var conversationTypes = map[fake.ChatKind]string{fake.Direct: "personal", fake.Group: "groupChat", fake.Forum: "channel"}

func person(id string) fake.Object {
	hash := sha256.Sum256([]byte(id))
	return fake.Object{"id": id, "name": "Human", "aadObjectId": fmt.Sprintf("%x-0000-4000-8000-%x", hash[:4], hash[4:10])}
}

// Announce implements [fake.Announcer]. Outside a personal chat a bot is told only of what mentions it.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind == fake.Deleted || event.Message.FromBot || event.Chat.Kind != fake.Direct && !event.Mentioned() {
		return nil
	}
	return []fake.Event{event}
}

// Push implements [fake.Pusher].
func (Dialect) Push(event *fake.Event, _ string, proof fake.Proof) (http.Header, []byte) {
	header, now := http.Header{"Content-Type": {"application/json; charset=utf-8"}}, proof.Time()
	if token := proof.JWT(fake.Object{
		"iss": issuer, "aud": appIDOf(event.Bot), "serviceurl": serviceURL(event.Bot), "nbf": now.Unix(), "exp": now.Add(time.Hour).Unix(),
	}); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header, fake.Encode(activityOf(event))
}

func activityOf(event *fake.Event) fake.Object {
	m, bot := &event.Message, fake.Object{"id": event.Bot.UserID, "name": botName}
	conversation := fake.Object{"id": m.Chat, "conversationType": conversationTypes[event.Chat.Kind], "tenantId": tenantID}
	data := fake.Object{"tenant": fake.Object{"id": tenantID}}
	activity := fake.Object{
		"type": "message", "id": m.ID, "timestamp": event.At.UTC(), "serviceUrl": serviceURL(event.Bot), "channelId": channelID,
		"from": person(m.Sender), "recipient": bot, "conversation": conversation, "channelData": data,
		"text": m.Text, "textFormat": "plain", "entities": []fake.Object{},
	}
	if event.Chat.Kind != fake.Direct {
		conversation["isGroup"] = true
	}
	if event.Chat.Kind == fake.Forum {
		// A message at the top of a channel comes in the thread that it starts.
		conversation["id"] = m.Chat + threadMark + cmp.Or(m.Thread, m.ID)
		data["channel"], data["team"] = fake.Object{"id": m.Chat}, fake.Object{"id": m.Chat}
	}
	if event.Mentioned() {
		tag := "<at>" + botName + "</at>"
		activity["text"], activity["entities"] = tag+" "+m.Text, []fake.Object{{"type": "mention", "mentioned": bot, "text": tag}}
	}
	if event.Kind == fake.Edited {
		activity["type"], data["eventType"] = "messageUpdate", "editMessage"
	}
	return activity
}
