package matrixadapter

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"go.mau.fi/util/retryafter"
	"maunium.net/go/mautrix"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

func (a *adapter) failure(err error) *lifecycle.Failure {
	token := a.api.AccessToken
	answer, ok := errors.AsType[mautrix.HTTPError](err)
	if !ok || answer.Response == nil {
		return transport.Unanswered(err, token)
	}
	switch kind := transport.KindOfStatus(answer.Response.StatusCode); {
	case kind == lifecycle.KindRateLimit:
		return transport.RateLimited(wait(answer), err, token)
	case answer.IsStatus(http.StatusRequestEntityTooLarge):
		// A proxy's limit is as final as the homeserver's.
		return transport.Refused(kind, err, token)
	case kind == lifecycle.KindTransient || answer.RespError == nil:
		return transport.Unanswered(err, token)
	case strings.Contains(answer.RespError.Err, "unknown event"):
		// A missing thread root is a 400 with no code of its own.
		return transport.Refused(lifecycle.KindNotFound, err, token)
	default:
		return transport.Refused(kind, err, token)
	}
}

// wait takes the longer of the header and the older field in the body, since a
// homeserver may send either.
func wait(answer mautrix.HTTPError) time.Duration {
	var milliseconds float64
	if answer.RespError != nil {
		milliseconds, _ = answer.RespError.ExtraData["retry_after_ms"].(float64)
	}
	return max(retryafter.Parse(answer.Response.Header.Get("Retry-After"), 0), time.Duration(milliseconds)*time.Millisecond)
}
