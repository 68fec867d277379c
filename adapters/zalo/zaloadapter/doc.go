// Package zaloadapter is the reference adapter for Zalo's Bot API. Start at [Channel].
//
// Zalo has no idempotency key and no history, and offers an update once, so the adapter is
// at-most-once both ways.
package zaloadapter
