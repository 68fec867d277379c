package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/conform/conform/lifecycle"
)

// ErrGone is the error of every call to an adapter whose stdout has closed.
var ErrGone = errors.New("the adapter's output closed")

func encodeError(err error) *wireError {
	if errors.Is(err, errors.ErrUnsupported) {
		return &wireError{Code: codeMethodNotFound, Message: "method not found"}
	}
	failure := *lifecycle.FailureOf(err)
	message := failure.Message
	failure.Message = ""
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
	if e.Code == codeMethodNotFound {
		return fmt.Errorf("%s: %w", method, errors.ErrUnsupported)
	}
	if e.Code != codeFailure || !present(e.Data) {
		return fmt.Errorf("error %d: %s %s", e.Code, e.Message, e.Data)
	}
	var data struct {
		lifecycle.Failure
		// Seconds times 1000 is a fraction in most languages.
		RetryAfterMs float64 `json:"retryAfterMs"`
	}
	if err := decode("failure", e.Data, &data); err != nil {
		return fmt.Errorf("the error data of %s is a %w", method, err)
	}
	data.Message, data.Failure.RetryAfterMs = e.Message, int64(math.Ceil(data.RetryAfterMs))
	return &data.Failure
}
