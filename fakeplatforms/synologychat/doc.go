// Package synologychat simulates the bot API of Synology Chat. Start at [Dialect];
// docs/platforms/synology-chat.md says what is modelled.
package synologychat
