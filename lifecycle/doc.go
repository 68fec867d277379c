// Package lifecycle is the message model and the engine that sends messages
// durably through any chat adapter.
//
// Its promise: once the engine decides that a message should exist, that intent
// is stored before any platform I/O, and the platform's receipt is committed
// after it. Start at [Open] and [Engine.Send] to use the engine, or at [Adapter]
// to write an adapter. Packages memstore and boltstore hold the two stores.
package lifecycle
