package matrix

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	serverName  = "matrix.test"
	roomVersion = "11"
)

// Dialect is the Matrix client-server API.
type Dialect struct{}

// object is a JSON object in an answer.
type object = fake.Object

var urlSafe = base64.RawURLEncoding

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	name := fmt.Sprint("bot", serial)
	userID := "@" + name + ":" + serverName
	return fake.Identity{
		UserID:     userID,
		Name:       displayName(userID),
		Token:      "syt_" + urlSafe.EncodeToString([]byte(name)) + "_" + secret,
		Connection: map[string]string{"userId": userID, "deviceId": fmt.Sprint("DEVICE", serial)},
	}
}

// FileID implements [fake.Attacher].
func (Dialect) FileID(serial int64) string { return mediaURI(serial) }

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprintf("@alice%d:%s", serial, serverName) }

// ChatID implements [fake.Dialect].
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string {
	return "!" + opaque(fmt.Sprint("room", serial))[:18] + ":" + serverName
}

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(room *fake.Chat, serial int, _ time.Time) string {
	return eventID(room, strconv.Itoa(serial))
}

func eventID(room *fake.Chat, name string) string { return "$" + opaque(room.ID+name) }

// opaque is 43 URL-safe characters that show nothing of the seed's order.
func opaque(seed string) string {
	hash := sha256.Sum256([]byte(seed))
	return urlSafe.EncodeToString(hash[:])
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	body := object{"errcode": refusal.Code, "error": refusal.Text}
	switch refusal.Code {
	case unknownToken.Code:
		body["soft_logout"] = refusal.Name == expiredToken.Name
	case rateLimited.Code:
		body["retry_after_ms"] = wait.Milliseconds()
	}
	return fake.JSON(refusal.Status, body).WithRetryAfter(wait)
}

func ok(body any) fake.Response { return fake.JSON(http.StatusOK, body) }
