package lifecycle

import "errors"

// Failure is an adapter's account of a call that did not succeed.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Sent    Sent        `json:"sent"`
	Message string      `json:"message,omitempty"`
	// RetryAfterMs is the wait that the platform asked for.
	RetryAfterMs int64      `json:"retryAfterMs,omitempty"`
	RetryScope   RetryScope `json:"retryScope,omitempty"`
	// Parts is what did land before the failure.
	Parts []Part `json:"parts,omitempty"`
}

func (f *Failure) Error() string {
	if f.Message == "" {
		return string(f.Kind)
	}
	return string(f.Kind) + ": " + f.Message
}

// Receipt names what did land. It has no time.
func (f *Failure) Receipt() Receipt { return *newReceipt(f.Parts, 0) }

// FailureOf reads any error as a Failure. One that is not a Failure proves
// nothing, so its kind is unknown and the message may have been sent.
func FailureOf(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return &Failure{Kind: KindUnknown, Sent: SentMaybe, Message: err.Error()}
}

// FailureKind decides what the engine does next.
type FailureKind string

// The kinds of failure.
const (
	KindTransient      FailureKind = "transient"
	KindRateLimit      FailureKind = "rate_limit"
	KindAuth           FailureKind = "auth"
	KindPermission     FailureKind = "permission"
	KindNotFound       FailureKind = "not_found"
	KindInvalidPayload FailureKind = "invalid_payload"
	KindConflict       FailureKind = "conflict"
	KindCancelled      FailureKind = "cancelled"
	KindUnknown        FailureKind = "unknown"
)

// Retryable reports whether the same request may succeed later.
func (k FailureKind) Retryable() bool { return k == KindTransient || k == KindRateLimit }

// Permanent reports whether the same request will fail again.
func (k FailureKind) Permanent() bool {
	return k.needsNewConfig() || k == KindNotFound || k == KindInvalidPayload || k == KindCancelled
}

func (k FailureKind) needsNewConfig() bool { return k == KindAuth || k == KindPermission }

// Sent says whether anything beyond a Failure's Parts reached the platform.
type Sent string

// SentNo needs proof. Anything else is read as SentMaybe.
const (
	SentNo    Sent = "no"
	SentMaybe Sent = "maybe"
)

// RetryScope is what a rate limit holds back.
type RetryScope string

// The scopes. Empty means ScopeAccount.
const (
	ScopeAccount RetryScope = "account"
	ScopeTarget  RetryScope = "target"
)

// ErrMalformed is wrapped by the error for an answer that breaks the adapter
// contract, such as one that does not fit the protocol's schema.
var ErrMalformed = errors.New("malformed answer")

// ErrAdapterGone is wrapped by the error of a call to an adapter whose process has
// ended. The engine repeats such a render, look-up or hook until Attach brings
// another adapter.
var ErrAdapterGone = errors.New("the adapter's output closed")

// ErrPastLimit is wrapped by the error that says why an adapter was cut off.
var ErrPastLimit = errors.New("the adapter went past a limit")
