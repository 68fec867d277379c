// Package twitch simulates Twitch chat: its IRC, on TCP and on a WebSocket, and the parts of
// Helix and of the token service that a chat bot uses. Start at [Dialect].
package twitch
