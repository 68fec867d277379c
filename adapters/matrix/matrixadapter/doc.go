// Package matrixadapter is the reference adapter for unencrypted Matrix rooms,
// on maunium.net/go/mautrix. Start at [Channel].
//
// Every write uses the engine's idempotency key as its transaction id, so a send
// whose answer is lost can be repeated: delivery is exactly-once. A homeserver
// scopes those ids to a device, so an account must keep its device across
// restarts.
//
// A sync token is saved only once the engine has recorded its events, so a restart
// reads again whatever a crash cuts short. An origin travels as a content key.
package matrixadapter
