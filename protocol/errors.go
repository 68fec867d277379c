package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/conform/conform/lifecycle"
)

// ErrGone is the error of every call to an adapter whose stdout has closed.
var ErrGone = lifecycle.ErrAdapterGone

// goneError is ErrGone in the words of its cause.
type goneError struct{ cause error }

func (g goneError) Error() string   { return g.cause.Error() }
func (g goneError) Unwrap() []error { return []error{ErrGone, g.cause} }

// maxRetryAfterMs is the schema's bound.
const maxRetryAfterMs = 1e12

// unwritten is why a call never left the client, which proves that it sent nothing.
type unwritten struct{ cause error }

func (u unwritten) Error() string { return u.cause.Error() }

func (u unwritten) Unwrap() []error {
	return []error{u.cause, &lifecycle.Failure{Kind: lifecycle.KindTransient, Sent: lifecycle.SentNo, Message: u.Error()}}
}

// refused is the error of a request that never reached a gateway.
func refused(format string, args ...any) error {
	return &lifecycle.Failure{Kind: lifecycle.KindCancelled, Sent: lifecycle.SentNo, Message: fmt.Sprintf(format, args...)}
}

// asFailure makes a gateway's error a failure that names all that landed. It is never taken
// for a method that conform lacks.
func asFailure(err error, landed []lifecycle.Part) error {
	if err == nil {
		return nil
	}
	failure := *lifecycle.FailureOf(err)
	if len(landed) > 0 {
		failure.Parts = landed
	}
	return &failure
}

func encodeError(err error) *wireError {
	if errors.Is(err, errors.ErrUnsupported) {
		return &wireError{Code: codeMethodNotFound, Message: "method not found"}
	}
	failure := *lifecycle.FailureOf(err)
	message := failure.Message
	failure.Message = ""
	failure.Kind, failure.Sent = cmp.Or(failure.Kind, lifecycle.KindUnknown), cmp.Or(failure.Sent, lifecycle.SentMaybe)
	// A Retry-After date in the past gives a negative wait.
	failure.RetryAfterMs = min(max(failure.RetryAfterMs, 0), maxRetryAfterMs)
	data, err := json.Marshal(failure)
	if err != nil {
		return &wireError{Code: codeFailure, Message: message}
	}
	return &wireError{Code: codeFailure, Message: message, Data: data}
}

func decodeError(method string, raw json.RawMessage) error {
	var e wireError
	if err := decode("error", raw, &e); err != nil {
		return fmt.Errorf("the error of %s is a %w", method, err)
	}
	e.Message = fmt.Sprintf("%.*s", maxErrorRunes, e.Message)
	if e.Code == codeMethodNotFound {
		return fmt.Errorf("%s: %w", method, errors.ErrUnsupported)
	}
	if e.Code != codeFailure || !present(e.Data) {
		return errors.New(strings.TrimSpace(fmt.Sprintf("error %d: %s %.*s", e.Code, e.Message, maxErrorRunes, e.Data)))
	}
	var data struct {
		lifecycle.Failure
		// Seconds times 1000 is a fraction in most languages.
		RetryAfterMs float64 `json:"retryAfterMs"`
		// The protocol has no such field, so it may hold anything.
		Message any `json:"message"`
	}
	if err := decode("failure", e.Data, &data); err != nil {
		return fmt.Errorf("the error data of %s is a %w", method, err)
	}
	data.Sent = cmp.Or(data.Sent, lifecycle.SentMaybe)
	data.Failure.Message, data.Failure.RetryAfterMs = e.Message, int64(math.Ceil(data.RetryAfterMs))
	return &data.Failure
}
