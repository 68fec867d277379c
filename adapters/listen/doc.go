// Package listen is what the reference adapters share to take inbound events: a loop that
// outlives errors, a WebSocket, a webhook on loopback, and a [Position] that survives a
// restart. Start at [Loop].
package listen
