package slackadapter

import (
	"errors"
	"net/http"
	"time"

	"github.com/slack-go/slack"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

func (a *adapter) failure(err error) *lifecycle.Failure {
	if wait, limited := rateLimit(err); limited {
		failure := transport.RateLimited(wait, err, a.Account.Connection.Token())
		// Slack limits posts by channel.
		failure.RetryScope = lifecycle.ScopeTarget
		return failure
	}
	if kind, refused := refusalKind(codeOf(err)); refused {
		return transport.Refused(kind, err, a.Account.Connection.Token())
	}
	return transport.Unanswered(err, a.Account.Connection.Token())
}

func rateLimit(err error) (wait time.Duration, limited bool) {
	if limit, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return limit.RetryAfter, true
	}
	status, _ := errors.AsType[slack.StatusCodeError](err)
	return 0, status.Code == http.StatusTooManyRequests || codeOf(err) == "ratelimited" || codeOf(err) == "rate_limited"
}

// codeOf is the error that Slack named, in an answer whose status is 200.
func codeOf(err error) string {
	answer, _ := errors.AsType[slack.SlackErrorResponse](err)
	return answer.Err
}

func refusalKind(code string) (kind lifecycle.FailureKind, refused bool) {
	switch code {
	case "", "internal_error", "fatal_error", "request_timeout":
		// Slack may have done the work before it failed.
		return "", false
	case "service_unavailable":
		return lifecycle.KindTransient, true
	case "file_not_found":
		// The bytes never reached Slack, and the next attempt uploads them afresh.
		return lifecycle.KindTransient, true
	case "not_authed", "invalid_auth", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type":
		return lifecycle.KindAuth, true
	case "missing_scope", "no_permission", "access_denied", "not_in_channel", "is_archived", "restricted_action",
		"cant_update_message", "cant_delete_message", "edit_window_closed", "message_not_owned_by_app":
		return lifecycle.KindPermission, true
	case "channel_not_found", "message_not_found", "thread_not_found", "unknown_method":
		return lifecycle.KindNotFound, true
	case "streaming_state_conflict", "message_not_in_streaming_state", "stopped_by_user":
		return lifecycle.KindConflict, true
	default:
		return lifecycle.KindInvalidPayload, true
	}
}
