package nostr

import (
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/btcsuite/btcd/btcec/v2"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the wire protocol of a relay. Each bot has a relay URL of its own, since no frame
// need say whose it is.
type Dialect struct{}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(_ int64, secret string) fake.Identity {
	key := keyFrom(secret)
	return fake.Identity{UserID: publicOf(key), Token: secret, Connection: map[string]string{"privateKey": hex.EncodeToString(key.Serialize())}}
}

// Configure implements [fake.Configurer].
func (Dialect) Configure(bot *fake.Account, settings map[string]string) {
	settings["relayUrl"] = "ws" + strings.TrimPrefix(bot.BaseURL(), "http") + "/" + bot.Handle
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return publicOf(keyFrom(serial)) }

// ChatID implements [fake.Dialect].
func (d Dialect) ChatID(_ fake.ChatKind, serial int64) string { return d.HumanID(serial) }

// MessageID implements [fake.Dialect], for a message that no bot is there to read.
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return hex.EncodeToString(digest(chat.ID, serial))
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	return fake.Credential{Handle: strings.Trim(call.HTTP.URL.Path, "/")}, fake.Endpoint{Name: "connect", Effect: fake.Other, Handle: connect}
}

func connect(call *fake.Call) fake.Response {
	if call.HTTP.Header.Get("Upgrade") != "" {
		return fake.Response{Socket: relay}
	}
	return fake.JSON(http.StatusOK, fake.Object{
		"name": "conform", "supported_nips": []int{1, 4, 11}, "limitation": fake.Object{"max_limit": storedLimit},
	})
}

// Refuse implements [fake.Dialect], for the request that opens a socket.
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	if refusal == unknownRelay {
		return fake.HTMLPage(http.StatusNotFound, refusal.Text)
	}
	return fake.HTMLPage(http.StatusServiceUnavailable, refusal.Text)
}

// Announce implements [fake.Announcer]. A socket's filters choose among all events.
func (Dialect) Announce(change fake.Event) []fake.Event {
	if _, isEvent := change.Message.Native.(*event); !isEvent || change.Kind != fake.Posted {
		return nil
	}
	return []fake.Event{change}
}

// Seal implements [fake.Sealer]. A human writes at most once a second, since a relay keeps no
// finer order than that, and never before what another has written.
func (Dialect) Seal(m *fake.Message, chat *fake.Chat, reader *fake.Account, humanSerial int64) {
	e := &event{PubKey: chat.Human, CreatedAt: m.SentAt.Unix(), Kind: directMessage, Tags: [][]string{{"p", reader.UserID}}, signer: keyFrom(humanSerial)}
	for _, other := range reader.Chats() {
		switch last := lastBy(other, other.Human); {
		case last == nil:
		case other == chat:
			e.CreatedAt = max(e.CreatedAt, last.CreatedAt+1)
		default:
			e.CreatedAt = max(e.CreatedAt, last.CreatedAt)
		}
	}
	if m.ReplyTo != "" {
		e.Tags = append(e.Tags, []string{"e", m.ReplyTo})
	}
	e.Content = encrypt(m.Text, sharedKey(reader, chat.Human), digest(chat.ID, m.Serial))
	e.ID = hex.EncodeToString(e.hash())
	m.ID, m.Native = e.ID, e
}

// sharedKey is what a bot and a human encrypt with.
func sharedKey(bot *fake.Account, human string) []byte {
	if bot.Native == nil {
		bot.Native = map[string][]byte{}
	}
	keys := bot.Native.(map[string][]byte)
	if keys[human] == nil {
		public, _ := parsePublic(human)
		keys[human] = btcec.GenerateSharedSecret(keyFrom(bot.Secret), public)
	}
	return keys[human]
}
