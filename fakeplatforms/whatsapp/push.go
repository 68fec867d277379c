package whatsapp

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

// Announce implements [fake.Announcer]. A bot is told of what people write, and of its own sends as statuses.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Message.FromBot && !event.Own() {
		return nil
	}
	return []fake.Event{event}
}

// Push implements [fake.Pusher].
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	number := event.Bot.UserID
	value := fake.Object{"messaging_product": "whatsapp", "metadata": fake.Object{"display_phone_number": number, "phone_number_id": phoneID(number)}}
	item := fake.Object{"id": event.Message.ID, "timestamp": strconv.FormatInt(event.Message.SentAt.Unix(), 10)}
	if event.Own() {
		value["statuses"] = []fake.Object{asStatus(item, event)}
	} else {
		value["contacts"] = []fake.Object{{"wa_id": event.Message.Sender, "profile": fake.Object{"name": "Human"}}}
		value["messages"] = []fake.Object{asMessage(item, event)}
	}
	body := fake.Encode(fake.Object{"object": "whatsapp_business_account", "entry": []fake.Object{
		{"id": "20" + number, "changes": []fake.Object{{"field": "messages", "value": value}}},
	}})
	header := http.Header{"Content-Type": {"application/json"}}
	if proof != fake.NoProof {
		header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(fake.HMAC(proof.Secret(secret), string(body))))
	}
	return header, body
}

func asStatus(item fake.Object, event *fake.Event) fake.Object {
	item["status"], item["recipient_id"] = "sent", event.Chat.ID
	if event.Chat.Kind != fake.Direct {
		item["recipient_type"] = "group"
	}
	if callback, _ := event.Message.Native.(callbackData); callback != "" {
		item["biz_opaque_callback_data"] = callback
	}
	return item
}

func mediaOf(file fake.File) fake.Object {
	sum := sha256.Sum256(file.Data)
	return fake.Object{"id": file.ID, "mime_type": file.MimeType, "sha256": sum[:]}
}

func asMessage(item fake.Object, event *fake.Event) fake.Object {
	m, text := &event.Message, ""
	for _, number := range m.Mentions {
		text += "@" + number + " "
	}
	kind, content := "text", fake.Object{"body": text + m.Text}
	if len(m.Files) > 0 {
		kind, content = "image", mediaOf(m.Files[0])
		if content["caption"] = text + m.Text; !m.Files[0].IsImage() {
			kind, content["filename"] = "document", m.Files[0].Name
		}
	}
	item["from"], item["type"], item[kind] = m.Sender, kind, content
	if event.Chat.Kind != fake.Direct {
		item["group_id"] = m.Chat
	}
	if quoted := event.Chat.Message(m.ReplyTo); quoted != nil {
		item["context"] = fake.Object{"from": quoted.Sender, "id": quoted.ID}
	}
	return item
}
