package twitch

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

// Dialect is the wire protocol of Twitch chat.
type Dialect struct{}

const (
	clientID    = "conformclient00000000000000000"
	firstUserID = 100_000_000
	// A login is its user's id after one of these.
	userPrefix, roomPrefix = "user", "room"
)

func newID(serial int64) string { return strconv.FormatInt(firstUserID+serial, 10) }

func login(userID string) string { return userPrefix + userID }

// roomID is the user id of a channel's broadcaster.
func roomID(chat *fake.Chat) string { return strings.TrimPrefix(chat.ID, roomPrefix) }

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id := newID(serial)
	return fake.Identity{UserID: id, Name: login(id), Token: secret, Connection: map[string]string{"userId": id, "nick": login(id), "clientId": clientID}}
}

// Configure implements [fake.Configurer].
func (Dialect) Configure(bot *fake.Account, settings map[string]string) {
	settings["channels"] = strings.Join(ircline.Rooms(bot), ",")
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return newID(serial) }

// ChatID implements [fake.Dialect]. A chat is known by its broadcaster's login.
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string { return roomPrefix + newID(serial) }

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return fmt.Sprintf("%08x-0000-4000-8000-%012x", crc32.ChecksumIEEE([]byte(chat.ID)), serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	token, isOAuth := strings.CutPrefix(call.HTTP.Header.Get("Authorization"), "OAuth ")
	if !isOAuth {
		token = call.BearerToken()
	}
	return fake.Credential{Token: token}, routes.Find(call, noSuchPath)
}

// Refuse implements [fake.Dialect], for Helix.
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	if refusal.Status == http.StatusOK {
		return data(fake.Object{"message_id": "", "is_sent": false, "drop_reason": fake.Object{"code": refusal.Code, "message": refusal.Text}})
	}
	return fake.JSON(refusal.Status, fake.Object{"error": http.StatusText(refusal.Status), "status": refusal.Status, "message": refusal.Text})
}
