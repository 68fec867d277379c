// Package googlechatadapter is the reference adapter for Google Chat. Start at [Channel].
//
// It is exactly-once. Each send has a requestId, which Chat applies once, and a messageId by
// which it can be found again.
package googlechatadapter
