// Package signal simulates the HTTP daemon of signal-cli: its JSON-RPC calls and its event
// stream. Start at [Dialect]; docs/platforms/signal.md says what is modelled.
package signal
