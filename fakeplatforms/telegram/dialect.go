package telegram

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the Bot API's wire protocol.
type Dialect struct{}

// User and chat ids are beyond 32 bits, as real ones are.
const (
	firstUserID       int64 = 5_000_000_000
	firstBotID        int64 = 7_000_000_000
	firstSupergroupID int64 = -1_002_000_000_000
	// Message 1 stands for a forum's General topic.
	firstMessageID = 100
)

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id := strconv.FormatInt(firstBotID+serial, 10)
	webhookSecret := "hook-" + secret
	return fake.Identity{
		UserID: id, Name: userOnWire(id, true).Username, Token: id + ":" + secret,
		WebhookSecret: webhookSecret, Connection: map[string]string{"webhookSecret": webhookSecret},
	}
}

// FileID implements [fake.Attacher].
func (Dialect) FileID(serial int64) string { return fileID(serial) }

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return strconv.FormatInt(firstUserID+serial, 10) }

// ChatID implements [fake.Dialect].
func (d Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	if kind == fake.Direct {
		return d.HumanID(serial)
	}
	return strconv.FormatInt(firstSupergroupID-serial, 10)
}

// MessageID implements [fake.Dialect]. Each chat counts for itself, so two may share an id.
func (Dialect) MessageID(chat *fake.Chat, _ int, _ time.Time) string {
	return strconv.Itoa(firstMessageID + chat.Named())
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	path, isDownload := strings.CutPrefix(call.HTTP.URL.Path, "/file")
	path, isBot := strings.CutPrefix(path, "/bot")
	token, name, hasName := strings.Cut(path, "/")
	credential := fake.Credential{Token: token}
	switch {
	case !isBot || !hasName:
		return fake.Credential{}, fake.Refusing(noSuchPath.Name, noSuchPath)
	case isDownload:
		return credential, fake.Endpoint{Name: "download", Effect: fake.Other, Handle: download}
	default:
		return credential, findMethod(name)
	}
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	answer := struct {
		OK          bool           `json:"ok"`
		Code        int            `json:"error_code"`
		Description string         `json:"description"`
		Parameters  map[string]int `json:"parameters,omitempty"`
	}{Code: refusal.Status, Description: refusal.Text}
	if refusal.Class == fake.RateLimit {
		wait = max(wait, time.Second)
		answer.Description += ": retry after " + strconv.Itoa(fake.WholeSeconds(wait))
		answer.Parameters = map[string]int{"retry_after": fake.WholeSeconds(wait)}
	}
	return fake.JSON(refusal.Status, answer).WithRetryAfter(wait)
}

func succeed(result any) fake.Response {
	return fake.JSON(http.StatusOK, struct {
		OK     bool `json:"ok"`
		Result any  `json:"result"`
	}{true, result})
}
