package nextcloudtalk

import (
	"crypto/rand"
	"net/http"

	fake "github.com/conform/conform/fakeplatforms"
)

const roomName = "Room"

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
	content := fake.Encode(fake.Object{"message": m.Text, "parameters": []any{}})
	body := fake.Encode(fake.Object{
		"type":   "Create",
		"actor":  fake.Object{"type": "Person", "id": m.Sender, "name": "Human"},
		"object": fake.Object{"type": "Note", "id": m.ID, "name": "message", "content": string(content), "mediaType": "text/markdown"},
		"target": fake.Object{"type": "Collection", "id": m.Chat, "name": roomName},
	})
	random, header := (rand.Text() + rand.Text() + rand.Text())[:64], http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("OCS-APIRequest", "true")
	header.Set("X-Nextcloud-Talk-Backend", event.Bot.BaseURL()+"/")
	header.Set("X-Nextcloud-Talk-Random", random)
	if proof != fake.NoProof {
		header.Set("X-Nextcloud-Talk-Signature", sign(proof.Secret(secret), random, string(body)))
	}
	return header, body
}

// Accepts implements [fake.Fussy].
func (Dialect) Accepts(status int, _ []byte) bool {
	return status == http.StatusOK || status == http.StatusAccepted
}
