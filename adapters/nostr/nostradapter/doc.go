// Package nostradapter is the reference adapter for NIP-04 direct messages on one Nostr relay.
// Start at [Channel].
//
// It is exactly-once: a unit is a signed event, so every attempt has the same id, which a relay
// stores once. After each connection it asks for what it may have missed.
//
// go-nostr makes and checks the events. Its connection is not used, since that reports a publish
// as done when the socket breaks before the relay's answer.
package nostradapter
