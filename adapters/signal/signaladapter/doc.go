// Package signaladapter is the reference adapter for Signal, through the HTTP daemon of
// signal-cli. Start at [Channel].
//
// It is at-most-once both ways: the daemon takes no key, keeps no history, and does not offer
// a message twice.
package signaladapter
