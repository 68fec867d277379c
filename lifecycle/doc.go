// Package lifecycle is the message model and the engine that receives and sends
// messages durably through any chat adapter.
//
// Its promise: once the engine decides that a message should exist, that intent
// is stored before any platform I/O, and the platform's receipt is committed
// after it. Start at [Open] and [Engine.Send]; [Engine.Connect] receives, and
// [Engine.Begin] shows a message as it is written. To write an adapter, start at
// [Adapter]. Packages memstore and boltstore hold the two stores.
package lifecycle
