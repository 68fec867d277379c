package telegramadapter

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-telegram/bot"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

func (a *adapter) failure(err error) *lifecycle.Failure {
	if failure, ok := errors.AsType[*lifecycle.Failure](err); ok {
		return failure
	}
	token := a.api.Token()
	if limit, ok := errors.AsType[*bot.TooManyRequestsError](err); ok {
		return transport.RateLimited(time.Duration(limit.RetryAfter)*time.Second, err, token)
	}
	if kind, refused := refusalKind(err); refused {
		return transport.Refused(kind, err, token)
	}
	return transport.Unanswered(err, token)
}

func refusalKind(err error) (kind lifecycle.FailureKind, refused bool) {
	switch {
	case errors.Is(err, bot.ErrorUnauthorized):
		return lifecycle.KindAuth, true
	case errors.Is(err, bot.ErrorForbidden), badRequest(err, "not enough rights", "can't be edited", "can't be deleted", "TOPIC_CLOSED"):
		return lifecycle.KindPermission, true
	case errors.Is(err, bot.ErrorNotFound), bot.IsMigrateError(err), badRequest(err, "not found"):
		return lifecycle.KindNotFound, true
	case errors.Is(err, bot.ErrorConflict):
		return lifecycle.KindConflict, true
	case errors.Is(err, bot.ErrorBadRequest), tooLarge(err):
		// This includes a user's ban on voice notes, which a fallback gets past.
		return lifecycle.KindInvalidPayload, true
	default:
		return "", false
	}
}

// badRequest looks for any of the phrases in a 400. Telegram gives that status
// to most refusals, and only the description tells them apart.
func badRequest(err error, phrases ...string) bool {
	return errors.Is(err, bot.ErrorBadRequest) &&
		slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
}

// tooLarge reads the text of the error, since the library has no type for a 413.
func tooLarge(err error) bool { return strings.Contains(err.Error(), "413 Request Entity Too Large") }
