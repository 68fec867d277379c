package mattermost

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Dialect is Mattermost's wire protocol.
type Dialect struct{}

var router = fake.NewRouter(map[string]fake.Endpoint{
	"POST /api/v4/posts":                   {Name: "createPost", Effect: fake.Post, Handle: createPost},
	"PUT /api/v4/posts/{post}":             {Name: "updatePost", Effect: fake.Edit, Handle: onOwnPost(updatePost)},
	"PUT /api/v4/posts/{post}/patch":       {Name: "patchPost", Effect: fake.Edit, Handle: onOwnPost(patchPost)},
	"DELETE /api/v4/posts/{post}":          {Name: "deletePost", Effect: fake.Delete, Handle: onOwnPost(deletePost)},
	"GET /api/v4/posts/{post}":             {Name: "getPost", Handle: getPost},
	"GET /api/v4/posts/{post}/thread":      {Name: "getPostThread", Effect: fake.Lookup, Handle: getThread},
	"GET /api/v4/channels/{channel}/posts": {Name: "getPostsForChannel", Effect: fake.Lookup, Handle: getPosts},
	"POST /api/v4/files":                   {Name: "uploadFile", Effect: fake.Upload, Handle: uploadFile},
	"GET /api/v4/files/{file}":             {Name: "getFile", Handle: getFile},
	"GET /api/v4/files/{file}/info":        {Name: "getFileInfo", Handle: getFileInfo},
	"GET /api/v4/websocket":                {Name: "websocket", Effect: fake.Receive, Public: true, Handle: openSocket},

	"GET /api/v4/users/{user}":          {Name: "getUser", Handle: getUser},
	"POST /api/v4/users/ids":            {Name: "getUsersByIds", Handle: getUsers},
	"GET /api/v4/users/{user}/teams":    {Name: "getTeamsForUser", Handle: getTeams},
	"GET /api/v4/users/{user}/channels": {Name: "getChannelsForUser", Handle: getChannels},
	"POST /api/v4/users/{user}/typing":  {Name: "publishUserTyping", Handle: done},
	"GET /api/v4/channels/{channel}":    {Name: "getChannel", Handle: getChannel},
	"POST /api/v4/channels/direct":      {Name: "createDirectChannel", Handle: directChannel},
	"GET /api/v4/system/ping":           {Name: "ping", Public: true, Handle: done},

	// Mattermost has hundreds more.
	"/api/v4/": {},
})

var idEncoding = base32.NewEncoding("ybndrfg8ejkmcpqxot1uwisza345h769").WithPadding(base32.NoPadding)

// newID gives 26 characters in no order, as Mattermost's are.
func newID(of ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, of...))
	return idEncoding.EncodeToString(sum[:16])
}

// Profile implements [fake.Dialect].
func (Dialect) Profile() *fake.Profile { return profile }

// Identity implements [fake.Dialect].
func (Dialect) Identity(serial int64, secret string) fake.Identity {
	id := newID("user", serial)
	return fake.Identity{UserID: id, Name: usernameOf(id), Token: secret, Connection: map[string]string{"botUserId": id, "teamId": teamID}}
}

// FileID implements [fake.Attacher].
func (Dialect) FileID(serial int64) string { return newID("file", serial) }

// HumanID implements [fake.Dialect].
func (Dialect) HumanID(serial int64) string { return newID("user", serial) }

// ChatID implements [fake.Dialect].
func (Dialect) ChatID(_ fake.ChatKind, serial int64) string { return newID("channel", serial) }

// MessageID implements [fake.Dialect].
func (Dialect) MessageID(chat *fake.Chat, serial int, _ time.Time) string {
	return newID(chat.ID, serial)
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	endpoint := router.Find(call, unknownPath)
	if endpoint.Handle == nil {
		endpoint.Name = call.HTTP.Method + " " + call.HTTP.URL.Path
	}
	return fake.Credential{Token: call.BearerToken()}, endpoint
}

// Refuse implements [fake.Dialect].
func (Dialect) Refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	if refusal == rateLimited {
		// The limiter stands before the API, and knows no JSON.
		return fake.Response{Status: refusal.Status, ContentType: "text/plain; charset=utf-8", Body: []byte(refusal.Text + "\n")}.WithRetryAfter(wait)
	}
	return fake.JSON(refusal.Status, fake.Object{
		"id": refusal.Code, "message": refusal.Text, "detailed_error": "", "request_id": newID(time.Now().UnixNano()), "status_code": refusal.Status,
	})
}

func done(*fake.Call) fake.Response { return fake.JSON(http.StatusOK, fake.Object{"status": "OK"}) }
