package discordadapter

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/bwmarrin/discordgo"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const apiVersion = "10"

// call is one request to the REST API.
type call struct {
	method string
	path   []string
	body   any
	files  []*discordgo.File
}

// do decodes the answer into a value, unless that is nil. It goes below discordgo's own
// methods, which know no nonce and only one host.
func (a *adapter) do(ctx context.Context, c call, answer any) error {
	address := a.Account.Connection.BaseURL() + "/api/v" + apiVersion
	for _, segment := range c.path {
		address += "/" + url.PathEscape(segment)
	}
	contentType, body, err := c.encode()
	if err != nil {
		return err
	}
	// A bucket that has met a rate limit would sleep through ctx. Waiting is the engine's job.
	bucket := discordgo.NewRatelimiter().LockBucket("")
	data, err := a.api.RequestWithLockedBucket(c.method, address, contentType, body, bucket, 0, discordgo.WithContext(ctx))
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(data, answer)
}

func (c call) encode() (contentType string, body []byte, err error) {
	if len(c.files) > 0 {
		return discordgo.MultipartBodyWithJSON(c.body, c.files)
	}
	if c.body != nil {
		body, err = json.Marshal(c.body)
	}
	return "application/json", body, err
}

func (a *adapter) failure(err error) *lifecycle.Failure {
	token := a.Account.Connection.Token()
	if limit, ok := errors.AsType[*discordgo.RateLimitError](err); ok {
		return transport.RateLimited(limit.RetryAfter, err, token)
	}
	if kind := refusalKind(err); kind != lifecycle.KindTransient {
		return transport.Refused(kind, err, token)
	}
	return transport.Unanswered(err, token)
}

// refusalKind is transient for an error that is no refusal.
func refusalKind(err error) lifecycle.FailureKind {
	rest, answered := errors.AsType[*discordgo.RESTError](err)
	switch code := errorCode(err); {
	// A 404 that names nothing as unknown does not prove that a message is gone.
	case !answered, code == 0 && rest.Response.StatusCode == http.StatusNotFound:
		return lifecycle.KindTransient
	case code == discordgo.ErrCodePerformedOperationOnArchivedThread, code == discordgo.ErrCodeThreadIsLocked:
		return lifecycle.KindPermission
	default:
		return transport.KindOfStatus(rest.Response.StatusCode)
	}
}

// errorCode is Discord's own number for an error, or 0.
func errorCode(err error) int {
	if rest, ok := errors.AsType[*discordgo.RESTError](err); ok && rest.Message != nil {
		return rest.Message.Code
	}
	return 0
}
