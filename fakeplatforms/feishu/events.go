package feishu

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

// Announce implements [fake.Announcer]. A bot is told of each new message from a person.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Message.FromBot {
		return nil
	}
	return []fake.Event{event}
}

// envelopeOf gives a message that is announced again another event_id.
func envelopeOf(event *fake.Event, proof fake.Proof) []byte {
	m, bot := &event.Message, event.Bot
	message, placeholders, mentions := placeOf(m), "", []fake.Object{}
	for i, id := range m.Mentions {
		key := fmt.Sprint("@_user_", i+1)
		placeholders += key + " "
		mentions = append(mentions, fake.Object{"key": key, "id": fake.Object{"open_id": id}, "name": botName, "tenant_key": tenantKey})
	}
	message["chat_type"], message["message_type"], message["content"] = chatType(event.Chat), "text", textContent(placeholders+m.Text).source
	if len(mentions) > 0 {
		message["mentions"] = mentions
	}
	return fake.Encode(fake.Object{
		"schema": "2.0",
		"header": fake.Object{
			"event_id": newID("", bot.UserID, event.Number), "event_type": "im.message.receive_v1", "create_time": strconv.FormatInt(event.At.UnixMilli(), 10),
			"token": proof.Secret(bot.Connection["verificationToken"]), "app_id": appID(bot), "tenant_key": tenantKey,
		},
		"event": fake.Object{
			"sender":  fake.Object{"sender_id": fake.Object{"open_id": m.Sender}, "sender_type": "user", "tenant_key": tenantKey},
			"message": message,
		},
	})
}

// Push implements [fake.Pusher]. The signature is a plain hash, and no HMAC.
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	header, body := http.Header{"Content-Type": {"application/json; charset=utf-8"}}, envelopeOf(event, proof)
	if proof == fake.NoProof {
		return header, body
	}
	key, timestamp, nonce := proof.Secret(secret), strconv.FormatInt(proof.Time().Unix(), 10), rand.Text()
	body = fake.Encode(fake.Object{"encrypt": encrypt(key, body)})
	header.Set("X-Lark-Request-Timestamp", timestamp)
	header.Set("X-Lark-Request-Nonce", nonce)
	header.Set("X-Lark-Signature", fmt.Sprintf("%x", sha256.Sum256(append([]byte(timestamp+nonce+key), body...))))
	return header, body
}

// Accepts implements [fake.Fussy].
func (Dialect) Accepts(status int, _ []byte) bool { return status == http.StatusOK }

// encrypt gives an IV, and then AES-256-CBC under the hash of the key.
func encrypt(key string, plain []byte) []byte {
	hash, padding := sha256.Sum256([]byte(key)), aes.BlockSize-len(plain)%aes.BlockSize
	block, _ := aes.NewCipher(hash[:])
	out := append(append([]byte(rand.Text()[:aes.BlockSize]), plain...), bytes.Repeat([]byte{byte(padding)}, padding)...)
	cipher.NewCBCEncrypter(block, out[:aes.BlockSize]).CryptBlocks(out[aes.BlockSize:], out[aes.BlockSize:])
	return out
}
