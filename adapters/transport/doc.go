// Package transport holds what adapters share about HTTP: a client, and the
// reading of a failed call as a lifecycle.Failure.
//
// An adapter reports the errors that its platform spells out with [Refused] or
// [RateLimited], and hands every other error to [Unanswered]. None of them lets
// the account's token into a failure's text.
package transport
