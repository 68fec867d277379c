package transport

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/conform/conform/lifecycle"
)

// ErrNoID is for an answer that claims success and names nothing that it made.
var ErrNoID = errors.New("the platform's answer holds no id")

// maxMessage keeps a proxy's error page from filling the log.
const maxMessage = 300

// Unanswered is the failure of a call that got no clear answer: a broken
// connection, a time-out, a server error, a body that cannot be read. Only a
// connection that never opened proves that nothing was sent.
func Unanswered(err error, secrets ...string) *lifecycle.Failure {
	failure := &lifecycle.Failure{Kind: lifecycle.KindTransient, Sent: lifecycle.SentMaybe, Message: describe(err, secrets)}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		failure.Sent = lifecycle.SentNo
	}
	return failure
}

// Refused is the failure of a call that the platform plainly turned down.
func Refused(kind lifecycle.FailureKind, err error, secrets ...string) *lifecycle.Failure {
	return &lifecycle.Failure{Kind: kind, Sent: lifecycle.SentNo, Message: describe(err, secrets)}
}

// RateLimited is the failure of a call that may be made again after wait.
func RateLimited(wait time.Duration, err error, secrets ...string) *lifecycle.Failure {
	failure := Refused(lifecycle.KindRateLimit, err, secrets...)
	failure.RetryAfterMs = wait.Milliseconds()
	return failure
}

// BeforePost marks the failure of a step that shows nothing in the chat, such
// as an upload. Whatever became of that step, no message was sent.
func BeforePost(err error) *lifecycle.Failure {
	failure := lifecycle.FailureOf(err)
	failure.Sent = lifecycle.SentNo
	return failure
}

// FailedAs reports whether there is an error, and it is a failure of that kind.
func FailedAs(err error, kind lifecycle.FailureKind) bool {
	return err != nil && lifecycle.FailureOf(err).Kind == kind
}

// UnlessGone is the error of a Delete, which has done its job if the message is not there.
func UnlessGone(err error) error {
	if FailedAs(err, lifecycle.KindNotFound) {
		return nil
	}
	return err
}

// Unresolved answers a Reconcile whose look-up failed. Even a refusal of that proves nothing
// about the send.
func Unresolved(err error) (lifecycle.Finding, error) {
	failure := lifecycle.FailureOf(err)
	failure.Sent = lifecycle.SentMaybe
	return lifecycle.Finding{Status: lifecycle.Unresolved}, failure
}

// KindOfStatus is the usual meaning of an HTTP error status.
func KindOfStatus(status int) lifecycle.FailureKind {
	switch {
	case status == http.StatusUnauthorized:
		return lifecycle.KindAuth
	case status == http.StatusForbidden:
		return lifecycle.KindPermission
	case status == http.StatusNotFound || status == http.StatusGone:
		return lifecycle.KindNotFound
	case status == http.StatusTooManyRequests:
		return lifecycle.KindRateLimit
	case status >= 400 && status < 500 && status != http.StatusRequestTimeout:
		return lifecycle.KindInvalidPayload
	default:
		return lifecycle.KindTransient
	}
}

func describe(err error, secrets []string) string {
	// A URL may hold a token or a signature, in any encoding.
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	message := err.Error()
	for _, secret := range secrets {
		if secret != "" {
			message = strings.NewReplacer(secret, "[token]", url.QueryEscape(secret), "[token]").Replace(message)
		}
	}
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "…"
	}
	return message
}
