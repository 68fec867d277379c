// Package tlonadapter is the reference adapter for Tlon, through the bot's own Urbit ship.
// Start at [Channel].
//
// It is exactly-once. Each attempt pokes on an Eyre channel named for it, where the ship keeps
// the poke's answer: if there is no such channel, the poke never came. Inbound events wait on
// another channel until they are acknowledged.
package tlonadapter
