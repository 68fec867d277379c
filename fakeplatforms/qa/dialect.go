package qa

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is the QA channel's wire protocol.
type Dialect struct{}

var endpoints = map[string]fake.Endpoint{
	"post":    {Name: "post", Effect: fake.Post, Handle: post},
	"edit":    {Name: "edit", Effect: fake.Edit, Handle: edit},
	"delete":  {Name: "delete", Effect: fake.Delete, Handle: remove},
	"history": {Name: "history", Effect: fake.Lookup, Handle: history},
	"append":  {Name: "append", Effect: fake.Edit, Handle: appendToStream},
	"stop":    {Name: "stop", Effect: fake.Edit, Handle: stopStream},
	"events":  {Name: "events", Effect: fake.Receive, Handle: events},
	"upload":  {Name: "upload", Effect: fake.Upload, Handle: upload},
}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id := fmt.Sprint("bot-", serial)
	return fake.Identity{UserID: id, Token: "qa-" + secret, Connection: map[string]string{"userId": id}}
}

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return fmt.Sprint("user-", serial) }

// ChatID implements [fake.Dialect].
func (Dialect) ChatID(kind fake.ChatKind, serial int64) string { return fmt.Sprint(kind, "-", serial) }

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(_ *fake.Chat, serial int, _ time.Time) string {
	return "msg-" + strconv.Itoa(serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	credential := fake.Credential{Token: call.BearerToken()}
	endpoint, known := endpoints[strings.TrimPrefix(call.HTTP.URL.Path, "/v1/")]
	if !known || call.HTTP.Method != http.MethodPost {
		refuse := func(call *fake.Call) fake.Response { return call.Refuse(unknownPath) }
		return credential, fake.Endpoint{Name: call.HTTP.URL.Path, Effect: fake.Other, Handle: refuse}
	}
	return credential, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	return fake.JSON(refusal.Status, struct {
		Error        string `json:"error"`
		RetryAfterMs int64  `json:"retryAfterMs,omitempty"`
	}{refusal.Code, wait.Milliseconds()})
}
