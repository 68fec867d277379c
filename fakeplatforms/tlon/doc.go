// Package tlon simulates an Urbit ship that runs Tlon: Eyre's channels and scries, and the chat and
// channels agents behind them. Start at [Dialect]; docs/platforms/tlon.md says what is modelled.
package tlon
