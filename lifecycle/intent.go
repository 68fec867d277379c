package lifecycle

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strconv"
)

// Intent is the durable decision that a message should exist, and how far that
// has come. Its slices and pointers are never changed in place, so a copy of the
// struct is a snapshot.
type Intent struct {
	ID             string  `json:"id"`
	IdempotencyKey string  `json:"idempotencyKey"`
	Channel        string  `json:"channel,omitempty"`
	AccountID      string  `json:"accountId"`
	Message        Message `json:"message"`
	// Sequence orders the unfinished intents of a store.
	Sequence int64  `json:"sequence"`
	Status   Status `json:"status"`

	// Batch is nil until the message is rendered. Fallback says which rendering it is.
	Batch    *Batch `json:"batch,omitempty"`
	Fallback bool   `json:"fallback,omitempty"`
	// Parts holds what the units before Unit became.
	Parts []Part `json:"parts,omitempty"`
	// Unit is the position in Batch of the unit being sent.
	Unit int `json:"unit"`
	Progress

	Live LiveState `json:"liveState,omitzero"`

	NextAttemptAt Millis `json:"nextAttemptAt,omitempty"`
	// Parked says that the outcome is unknown, and left to an operator.
	Parked  bool     `json:"parked,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	Receipt *Receipt `json:"receipt,omitempty"`
	// AfterCommitDue says that the intent is sent, and its last hook has yet to run.
	AfterCommitDue bool `json:"afterCommitDue,omitempty"`

	CreatedAt Millis `json:"createdAt"`
	UpdatedAt Millis `json:"updatedAt"`
}

// Progress is the state of the unit being sent.
type Progress struct {
	// Attempt counts the sends of this unit. Since is when the first began.
	Attempt int    `json:"attempt"`
	Since   Millis `json:"since,omitempty"`
	// KeyUsedAt is when the first send that may have landed began. The key's window
	// opens there.
	KeyUsedAt Millis `json:"keyUsedAt,omitempty"`
	// Landed holds the parts of this unit that are known to be on the platform.
	Landed []Part `json:"landed,omitempty"`
	// Setbacks counts every failed call, and sets the backoff.
	Setbacks int `json:"setbacks,omitempty"`
	// Doubts counts the calls that left the outcome unknown or unexplained.
	Doubts int `json:"doubts,omitempty"`
	// InDoubt says that an earlier attempt may have landed, whatever later ones answer.
	InDoubt bool `json:"inDoubt,omitempty"`
}

// Status is where an intent stands.
type Status string

// The statuses.
const (
	StatusPending    Status = "pending"
	StatusSending    Status = "sending"
	StatusCommitting Status = "committing"
	StatusSent       Status = "sent"
	StatusUnknown    Status = "unknown_after_send"
	StatusFailed     Status = "failed"
	StatusCancelled  Status = "cancelled"
)

// PartialReceipt names what has landed so far, or is nil if nothing has.
func (i Intent) PartialReceipt() *Receipt {
	if len(i.Parts)+len(i.Landed) == 0 {
		return nil
	}
	return newReceipt(slices.Concat(i.Parts, i.Landed), i.UpdatedAt)
}

// Open reports whether the engine has work left to do on the intent by itself.
func (i Intent) Open() bool {
	switch {
	case i.Live.Stage == StageWriting:
		return i.Live.Opening != nil
	case i.Status == StatusSent || i.Status == StatusCancelled:
		return i.AfterCommitDue || i.Live.Shows()
	default:
		return i.Status != StatusFailed && !i.Parked
	}
}

// Finished reports whether nothing can move the intent again: it is not open,
// not parked, not being written, and not waiting for its account to be configured anew.
func (i Intent) Finished() bool {
	return !i.Open() && !i.Parked && i.Live.Stage != StageWriting && !i.awaitsConfig()
}

func (i Intent) awaitsConfig() bool {
	return i.Status == StatusFailed && i.Failure != nil && i.Failure.Kind.needsNewConfig()
}

// WriteKey makes an idempotency key for the platform write that the parts name.
// It is 24 letters and digits.
func WriteKey(parts ...string) string {
	named := make([]byte, 0, 128)
	for _, part := range parts {
		named = append(append(strconv.AppendInt(named, int64(len(part)), 10), ':'), part...)
	}
	hash := sha256.Sum256(named)
	return keyEncoding.EncodeToString(hash[:15])
}

var keyEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

func (i Intent) sendRequest() SendRequest {
	return SendRequest{
		Message:        i.Message.Envelope(),
		Unit:           i.Batch.Units[i.Unit],
		IdempotencyKey: WriteKey(i.ID, fmt.Sprint(i.Fallback, i.Unit)),
		Attempt:        i.Attempt,
		Landed:         i.Landed,
	}
}
