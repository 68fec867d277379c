package signal

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the wire protocol of signal-cli's daemon, started for several accounts.
type Dialect struct{}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect]. The daemon has no credentials, so a number alone names a bot.
func (d Dialect) Identity(serial int64, secret string) fake.Identity {
	number := d.HumanID(serial)
	return fake.Identity{UserID: number, Token: secret, OtherTokens: []string{number}, Connection: map[string]string{"account": number}}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprintf("+1555%07d", serial) }

// ChatID implements [fake.Dialect].
func (d Dialect) ChatID(kind fake.ChatKind, serial int64) string {
	if kind == fake.Direct {
		return d.HumanID(serial)
	}
	sum := sha256.Sum256(strconv.AppendInt(nil, serial, 10))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// MessageID implements [fake.Dialect]. It is a time in milliseconds that rises within the chat.
func (Dialect) MessageID(chat *fake.Chat, _ int, now time.Time) string {
	timestamp := now.UnixMilli()
	if entries := chat.Timeline(); len(entries) > 0 {
		timestamp = max(timestamp, timestampOf(entries[len(entries)-1].ID)+1)
	}
	return strconv.FormatInt(timestamp, 10)
}

func timestampOf(id string) int64 {
	timestamp, _ := strconv.ParseInt(id, 10, 64)
	return timestamp
}

func uuidOf(number string) string {
	sum := sha256.Sum256([]byte(number))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

var paths = map[string]string{"/api/v1/rpc": http.MethodPost, "/api/v1/events": http.MethodGet, "/api/v1/check": http.MethodGet}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	switch path := call.HTTP.URL.Path; {
	case paths[path] == "":
		return fake.Credential{}, bare("unknown-path", http.StatusNotFound)
	case paths[path] != call.HTTP.Method:
		return fake.Credential{}, bare("wrong-method", http.StatusMethodNotAllowed)
	case path == "/api/v1/check":
		return fake.Credential{}, bare("check", http.StatusOK)
	case path == "/api/v1/events":
		return routeEvents(call)
	case !call.Params().JSON:
		return fake.Credential{}, bare("not-json", http.StatusUnsupportedMediaType)
	default:
		return routeRPC(call)
	}
}

// bare answers anyone with a status alone.
func bare(name string, status int) fake.Endpoint {
	return fake.Endpoint{Name: name, Effect: fake.Other, Public: true, Handle: func(*fake.Call) fake.Response { return fake.Response{Status: status} }}
}

// Refuse implements [fake.Dialect], for a request that is no JSON-RPC call.
func (Dialect) Refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	if refusal == unknownAccount {
		return fake.Response{Status: http.StatusBadRequest}
	}
	return fake.Response{Status: http.StatusInternalServerError}
}
