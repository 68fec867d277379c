// Package transport holds what adapters share about HTTP: a client, signatures, and the
// reading of a failed call as a lifecycle.Failure.
//
// An adapter with no library for its platform makes its calls through an [API]. One with a
// library reports the errors that its platform spells out with [Refused] or [RateLimited],
// and hands every other error to [Unanswered]. None of them lets the account's secrets into
// a failure's text.
package transport
