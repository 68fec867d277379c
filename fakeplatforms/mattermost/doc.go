// Package mattermost simulates version 4 of Mattermost's API and its WebSocket, as a bot
// sees them. Start at [Dialect]; docs/platforms/mattermost.md says what is modelled.
package mattermost
