// Package nostr simulates a Nostr relay, and a person who reads and writes NIP-04 direct messages
// through it. Start at [Dialect]; docs/platforms/nostr.md says what is modelled.
package nostr
