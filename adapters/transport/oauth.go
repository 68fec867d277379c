package transport

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/conform/conform/lifecycle"
)

var errNoToken = errors.New("the platform's answer holds no token")

// Grant posts a form to the OAuth 2 token endpoint that is the API's BaseURL, for [Exchanged].
func (api API) Grant(ctx context.Context, form url.Values) (token string, lifetime time.Duration, err error) {
	var granted struct {
		Token   string `json:"access_token"`
		Seconds int    `json:"expires_in"`
	}
	answer, err := api.Do(ctx, Call{Form: form}, &granted)
	switch {
	case err != nil && !lifecycle.FailureOf(err).Kind.Retryable():
		// OAuth refuses credentials with a 400, which says nothing of the message.
		return "", 0, answer.Refused(lifecycle.KindAuth)
	case err == nil && granted.Token == "":
		return "", 0, Unanswered(errNoToken)
	default:
		return granted.Token, time.Duration(granted.Seconds) * time.Second, err
	}
}
