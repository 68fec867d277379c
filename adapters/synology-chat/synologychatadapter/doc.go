// Package synologychatadapter is the reference adapter for Synology Chat. Start at [Channel].
//
// It talks with people as a bot. Chat has no idempotency key, and nothing by which to find a
// send again, so the adapter is at-most-once.
package synologychatadapter
